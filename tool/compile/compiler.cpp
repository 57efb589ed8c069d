#include "tool/compile/compiler.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/cxx/source.h"
#include "core/error.h"
#include "core/text/spelling.h"
#include "tool/compile/diagnosis.h"
#include "tool/compile/header_map.h"
#include "tool/compile/tiling.h"
#include "tool/system/files.h"
#include "tool/system/installation.h"
#include "tool/system/process.h"
#include "tool/tree/paths.h"

// Compiles and links through the build cache. An object's key covers the flags and every file of the user's
// that the source may include; its record lists the other files that Clang really read, and is used only
// while those are unchanged. Paths are given from the root, so that equal sources anywhere give the same
// object.
namespace infercheck::compile {
namespace {

constexpr std::uint64_t kMostMemory = std::uint64_t{4} << 30;
constexpr std::size_t kLongestErrors = 16384;

constexpr int kMostRepairs = 24;

std::vector<std::string> read_lines(const fs::path& file) {
  std::vector<std::string> lines = split(system::read_bytes(file), "\n");
  std::erase_if(lines, [](const std::string& line) { return line.starts_with('#'); });
  return lines;
}

std::vector<std::string> user_dirs(const BuildOptions& options) {
  std::vector<std::string> folders;
  for (const fs::path& folder : options.include_dirs) {
    std::error_code unreadable;
    if (!fs::is_directory(folder, unreadable)) throw Error("there is no include folder " + folder.string());
    folders.push_back(fs::canonical(folder));
  }
  return folders;
}

std::string key_of(const std::vector<std::string>& arguments, std::string text) {
  for (const std::string& argument : arguments) text.append(argument).push_back('\0');
  return system::digest(text + system::toolchain().identity);
}

std::string unescape(std::string path) {
  for (std::size_t at = 0; (at = path.find('\\', at)) != std::string::npos; ++at) {
    path.erase(at, 1);
    if (path[at] == 'n') path[at] = '\n';
  }
  return path;
}

/// A failure that the same inputs need not repeat. It is neither cached nor held against the source.
struct Mishap {
  std::string cause;
};

/// In place of the errors. Some operators' tiling is that large however often it is tried, so this is cached.
constexpr std::string_view kTilingTooLarge = "its templates need more than 4 GiB of memory to compile";

/// The errors, or nothing on success.
std::string run_tool(const std::vector<std::string>& arguments, const std::string& folder, int seconds) {
  // Include paths from the environment would change the result without changing its key.
  const system::Completion done = system::run({.arguments = arguments,
                                               .directory = folder,
                                               .environment = {"CPATH=", "CPLUS_INCLUDE_PATH="},
                                               .timeout_seconds = double(seconds),
                                               .memory_bytes = kMostMemory});
  if (done.status == 0) return {};
  const std::string tool(tree::name_of(arguments[0]));
  if (system::interrupted()) throw Error("interrupted");
  if (done.timed_out) throw Mishap{tool + " was stopped after " + std::to_string(seconds) + " seconds"};
  if (mentions(done.errors, "out of memory")) {
    if (std::ranges::contains(arguments, "-DINFERCHECK_TILING")) return std::string(kTilingTooLarge);
    throw Mishap{tool + " needs more than 4 GiB of memory"};
  }
  if (mentions(done.errors, "No space left on device")) throw Error("the disk that holds the cache is full");
  for (const char* sign : {"Too many open files", "Cannot allocate memory", "Input/output error",
                           "File too large", "Disk quota exceeded", "Resource temporarily unavailable"}) {
    if (mentions(done.errors, sign)) throw Mishap{tool + " failed: " + sign};
  }
  if (done.status != 1 || done.errors.empty() || mentions(done.errors, "PLEASE submit a bug report")) {
    throw Mishap{tool + " crashed or was killed, with status " + std::to_string(done.status)};
  }
  return done.errors.substr(0, kLongestErrors);
}

/// The cause may lie in a file that no record names, such as a system header that is yet to be installed.
bool is_worth_keeping(const cache::Record& record) {
  return std::ranges::none_of(
      std::initializer_list{"file not found", "cannot open", "unable to open", "IO failure"},
      [&](const char* sign) { return mentions(record.errors, sign); });
}

std::string advise_on_checkouts(const Checkouts& checkouts, const Unit& unit) {
  std::vector<std::string> headers = unit.missing;
  headers.append_range(unit.sdk_headers | std::views::values);
  for (const std::string& header : headers) {
    if (std::string advice = checkouts.advise_on(header); !advice.empty()) return advice;
  }
  return {};
}

/// Whether a tiling source may compile in its own build, with GCC and the whole toolkit.
bool may_lack_part(const Diagnostic& error, const Unit& unit, const std::string& advice) {
  const auto is_said = [&](const char* word) { return mentions(error.message, word); };
  return !error.lacking_header.empty() || !unit.missing.empty() || !advice.empty() ||
         !tree::is_within(error.file, tree::operator_folder(unit.files[0])) ||
         std::ranges::any_of(std::initializer_list{"redefinition", "ambiguous", "conflicts", "'Hccl", "'acl"},
                             is_said);
}

}  // namespace

Compiler::Compiler(tree::FileIndex& index, const BuildOptions& options)
    : index_(index),
      root_(index.root()),
      host_(fs::canonical(system::share_dir() / "host")),
      time_limit_(options.compile_seconds),
      cache_(options.cache_dir.empty() ? system::default_cache_dir() : options.cache_dir),
      checkouts_(options.checkouts, cache_),
      sources_(index, checkouts_, system::host_include_dirs(), user_dirs(options)),
      project_(root_, options.configured_tree.empty() ? fs::path(root_) : options.configured_tree),
      repairs_(index, sources_, project_),
      instrument_flags_(read_lines(host_ / "instrument.rsp")),
      tiling_flags_(read_lines(host_ / "instrument_tiling.rsp")),
      intercept_flags_(read_lines(host_ / "intercept.rsp")) {
  common_flags_ = {system::toolchain().compiler, "-std=c++17", "-fPIC",
                   // Unlike -w, it also silences what Clang refuses by default and GCC accepts.
                   "-Wno-everything", "-ferror-limit=1", "-fno-color-diagnostics", "-fno-crash-diagnostics",
                   // Without optimisation, libstdc++ would abort where a release build reads out of bounds.
                   "-D_GLIBCXX_NO_ASSERTIONS", "-fno-temp-file", "-fdebug-compilation-dir=.",
                   "-ffile-prefix-map=" + std::string(kRootAlias) + "="};
  for (const std::string& macro : options.macros) common_flags_.push_back("-D" + macro);
  for (const std::string& folder : sources_.sdk_dirs()) common_flags_.push_back("-I" + folder);
}

std::string Compiler::alias_of(const std::string& path) const {
  return std::string(kRootAlias) + fs::path(path).lexically_relative(root_).string();
}

Compiler::Arguments Compiler::flags(Flavour flavour, SourceRole role) {
  Arguments arguments = common_flags_;
  if (is_for_tiling(role)) {
    // The second macro guards asc-devkit's own copy of a header that has to be ours.
    append(arguments, {"-DINFERCHECK_TILING", "-DPLATFORM_ASCENDC_H"});
    for (const std::string& folder : checkouts_.include_dirs()) arguments.push_back("-I" + folder);
    append(arguments, checkouts_.remappings());
  }
  if (role == SourceRole::checkout) {
    arguments.emplace_back(flavour == Flavour::bench ? "-O2" : "-O1");
    return arguments;
  }
  if (role == SourceRole::definition) return arguments;
  if (is_test(role)) {
    for (const std::string& folder : test_include_dirs())
      arguments.insert(arguments.begin() + 3, "-I" + folder);
    // The red zones tell how many values a test's constant really has. The trees' builds open private
    // members.
    append(arguments, {"-O0", "-fsanitize=address", "-fsanitize-address-use-after-return=never",
                       "-fno-sanitize-address-use-odr-indicator", "-fno-sanitize-address-use-after-scope",
                       "-mllvm", "-asan-instrument-reads=0", "-mllvm", "-asan-instrument-writes=0", "-mllvm",
                       "-asan-globals=0", "-fno-access-control"});
    return arguments;
  }
  if (role == SourceRole::model) {
    // Optimised, it seldom calls the instrumented copies of the inline functions that it shares.
    append(arguments, {"-std=c++23", "-O1", "-DNDEBUG", "-I" + (system::share_dir() / "include").string()});
    return arguments;
  }
  arguments.emplace_back(flavour == Flavour::check ? "-O0" : flavour == Flavour::fuzz ? "-O1" : "-O2");
  if (flavour != Flavour::bench) append(arguments, instrument_flags_);
  if (flavour != Flavour::bench && role == SourceRole::tiling) append(arguments, tiling_flags_);
  // Only some blocks get a probe. This table of all of them lets --coverage account for the rest.
  if (flavour == Flavour::check) arguments.emplace_back("-fsanitize-coverage=control-flow");
  return arguments;
}

std::optional<cache::Record> Compiler::load_current(const std::string& key) {
  std::optional<cache::Record> record = cache_.load(key);
  const auto is_current = [&](const auto& input) {
    return input.second.empty() || sources_.digest(without_alias(input.first, root_)) == input.second;
  };
  return record && std::ranges::all_of(record->inputs, is_current) ? record : std::nullopt;
}

cache::Record Compiler::run_clang(Arguments arguments, const std::string& source, const fs::path& output,
                                  int seconds) {
  const fs::path list = fs::path(output).replace_extension("headers");
  system::write_cache_file(list, "");
  // Unlike a depfile, this list is complete after an error too, and leaves out the precompiled headers.
  append(arguments, {"-Xclang", "-header-include-file", "-Xclang", list, "-Xclang", "-sys-header-deps", "-c",
                     source, "-o", output});
  cache::Record record{.errors = run_tool(arguments, root_, seconds)};
  if (record.errors.empty()) record.product = cache_.keep(output);
  std::vector<std::string> headers = read_lines(list);
  headers.push_back(source);
  std::ranges::sort(headers);
  headers.erase(std::ranges::unique(headers).begin(), headers.end());
  for (const std::string& header : headers)
    record.inputs.emplace_back(header == source ? source : unescape(header), "");
  fs::remove(list);
  return record;
}

const cache::Record& Compiler::prelude(Flavour flavour, SourceRole role, const Unit& unit) {
  const bool tiles = is_for_tiling(role);
  Arguments arguments = flags(flavour, tiles           ? role
                                       : is_test(role) ? SourceRole::test
                                                       : SourceRole::inference);
  if (tiles) arguments.emplace_back("--include=infercheck/tiling_prelude.h");
  std::set<std::string> large;
  for (const std::string& header : unit.sdk_headers | std::views::values) {
    if (checkouts_.is_large(header)) large.insert("--include=" + header);
  }
  arguments.append_range(large);

  append(arguments, {"-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp", "-x", "c++-header"});
  const std::string key = key_of(arguments, "prelude");
  return records_.get(key, [&] {
    if (std::optional<cache::Record> cached = load_current(key)) return *cached;
    const std::string header = is_test(role) ? test_include_dirs()[0] + "/infercheck/test_prelude.h"
                                             : (host_ / "include/infercheck/prelude.h").string();
    cache::Record record;
    try {
      record = run_clang(arguments, header, cache_.scratch(key + ".pch"), BuildOptions().compile_seconds);
    } catch (const Mishap& mishap) {
      record.errors = mishap.cause;
    }
    // A checkout's fault shows again where a source includes it.
    if (record.product.empty() && !large.empty()) return prelude(flavour, role, {});
    if (record.product.empty()) {
      throw Error(arguments[0] +
                  " cannot compile infercheck's own headers: " + std::string(trim_code(record.errors)));
    }
    for (auto& [path, digest] : record.inputs) digest = sources_.digest(without_alias(path, root_));
    cache_.store(key, record);
    return record;
  });
}

std::string Compiler::describe(const Unit& unit, const Texts& texts) {
  std::string text;
  for (const auto& [file, seen] : texts) text += alias_of(file) + '\0' + seen + '\0';
  for (const std::string& file : unit.files) text += alias_of(file) + '\0' + sources_.file(file).digest;
  for (const auto& [spelling, file] : unit.searched) text += spelling + '\0' + alias_of(file) + '\0';
  for (const std::string& spelling : unit.missing) text += spelling + '\0';
  for (const auto& [spelling, header] : unit.sdk_headers) text += header + '\0';
  return text;
}

cache::Record Compiler::compile_unit(const Unit& unit, const Texts& texts, const std::string& key,
                                     Arguments arguments) {
  std::map<std::string, std::string> files;
  for (const auto& [spelling, file] : unit.searched) files[spelling] = alias_of(file);
  for (const std::string& spelling : unit.respelled) files[spelling] = unit.sdk_headers.at(spelling);
  for (const std::string& spelling : unit.missing) {
    files[spelling] = cache_.scratch(key + system::digest(spelling) + ".h");
    system::write_cache_file(files[spelling], "");
  }
  if (!files.empty()) {
    system::write_cache_file(cache_.scratch(key + ".hmap"), header_map(files));
    arguments.insert(arguments.begin() + 1, "-I" + cache_.scratch(key + ".hmap").string());
  }
  for (const auto& [file, text] : texts) {
    // Clang cuts the option at its first semicolon.
    if (mentions(alias_of(file), ";")) continue;
    const fs::path copy = cache_.scratch(key + system::digest(file) + ".txt");
    system::write_cache_file(copy, text);
    append(arguments, {"-Xclang", "-remap-file", "-Xclang", alias_of(file) + ";" + copy.string()});
  }
  cache::Record record =
      run_clang(arguments, alias_of(unit.files[0]), cache_.scratch(key + ".o"), time_limit_);
  for (const std::string& file : unit.files) {
    if (current_digest(file) != sources_.file(file).digest) throw Mishap{file + " changed during the build"};
  }
  std::erase_if(record.inputs,
                [&](const auto& input) { return input.first.starts_with(cache_.scratch(key).native()); });
  // The key already covers the unit's own files.
  for (auto& [path, digest] : record.inputs) {
    const std::string real = without_alias(path, root_);
    if (!std::ranges::contains(unit.files, real)) digest = sources_.digest(real);
  }
  if (is_worth_keeping(record)) cache_.store(key, record);
  return record;
}

std::string Compiler::declare_any_values(const Unit& unit) {
  std::set<std::string> spaces;
  for (const std::string& file : unit.files) {
    const std::vector<std::string>& named = sources_.file(file).value_namespaces;
    spaces.insert(named.begin(), named.end());
  }
  const std::string alias = "using AnyValue = ::infercheck::harness::AttributeValue;";
  std::string argument = "-DINFERCHECK_ANY_VALUES=" + alias;
  for (const std::string& space : spaces)
    argument.append("namespace ").append(space).append("{").append(alias).append("}");
  return argument;
}

const cache::Record& Compiler::try_recipe(const Request& request, const Unit& unit, const Recipe& recipe) {
  const auto& [source, flavour, role, macro, is_sliced, wanted] = request;
  Texts texts = recipe.edits;
  if (recipe.is_sliced) {
    Texts whole = recipe.edits;
    for (const std::string& file : unit.files) whole.try_emplace(file, system::read_bytes(file));
    for (auto& [file, text] : slice_for_inference(source, whole, wanted)) texts[file] = std::move(text);
  } else if (const std::string shortened = texts.contains(source) ? without_tiling_bodies(texts[source])
                                                                  : sources_.file(source).without_tiling;
             !shortened.empty() && !is_for_tiling(role)) {
    texts[source] = shortened;
  }
  for (const auto& [file, stand_in] : unit.replaced) texts[file] = "#include \"" + stand_in + "\"\n";
  // The command line's macros come later, and so win.
  Arguments arguments = flags(flavour, role);
  arguments.insert(arguments.begin() + 2, recipe.arguments.begin(), recipe.arguments.end());
  for (const std::string& folder : sources_.include_dirs()) arguments.push_back("-I" + alias_of(folder));
  if (!macro.empty()) arguments.push_back("-D" + macro);
  if (role == SourceRole::test) arguments.push_back(declare_any_values(unit));
  const bool is_newer = std::ranges::contains(recipe.arguments, "-std=c++20");
  if (is_newer)
    arguments.insert(arguments.begin() + 2, is_for_tiling(role) ? "--include=infercheck/tiling_prelude.h"
                                                                : "--include=infercheck/prelude.h");
  if (is_for_tiling(role) && std::ranges::any_of(unit.files, [&](const std::string& file) {
        return sources_.file(file).has_conditional_kernel_list;
      }))
    arguments.emplace_back(kNoKernelList);
  const std::string precompiled =
      role == SourceRole::model || is_newer ? "" : prelude(flavour, role, unit).product;
  const std::string key = key_of(arguments, describe(unit, texts) + precompiled);
  // We check the prelude's contents ourselves. Clang would refuse to share it with an uninstrumented OpDef.
  if (!precompiled.empty())
    append(arguments, {"-Xclang", "-fno-validate-pch", "-include-pch", cache_.product(precompiled)});
  return records_.get(key, [&] {
    // No key covers a header that only a macro names, or one that has come to stand in front of it.
    const auto names_by_macro = [&](const std::string& file) {
      return sources_.file(file).has_computed_include;
    };
    std::optional<cache::Record> cached =
        std::ranges::any_of(unit.files, names_by_macro) ? std::nullopt : load_current(key);
    return cached ? *cached : compile_unit(unit, texts, key, arguments);
  });
}

Object Compiler::make_object(const std::string& source, const cache::Record& record) const {
  Object object{.source = source, .product = record.product, .inputs = {source}};
  for (const auto& [path, digest] : record.inputs) {
    if (path.starts_with(kRootAlias) && path != alias_of(source))
      object.inputs.push_back(without_alias(path, root_));
  }
  tree::sort_nearest_first(std::span(object.inputs).subspan(1), source);
  if (!record.product.empty()) object.symbols = read_symbols(cache_.product(record.product));
  return object;
}

Object Compiler::compile_with_repairs(const Request& request) {
  const SourceFlags& own = project_.flags_of(request.source);
  Recipe recipe{.headers = {.include_dirs = own.include_dirs, .role = request.role},
                .arguments = own.arguments,
                .is_sliced = request.is_sliced};
  // The failure to report: the last, before any guess at a header and any header that was made up.
  std::optional<std::pair<Diagnostic, Unit>> failure;
  bool is_settled = false;
  for (int attempt = 0;; ++attempt) {
    Unit unit;
    try {
      unit = sources_.unit(request.source, recipe.headers);
    } catch (const Error& unreadable) {
      throw Mishap{unreadable.what()};
    }
    recipe.is_sliced |= attempt == 0 && !is_test(request.role) && !is_for_tiling(request.role) &&
                        tiles_on_load(system::read_bytes(request.source));
    // Tests include much that they do not use, and tiling has headers whose other half is for a kernel.
    if (recipe.is_sliced || is_test(request.role) || is_for_tiling(request.role))
      append(unit.missing, std::exchange(unit.unfound, {}));
    const cache::Record& record = try_recipe(request, unit, recipe);
    Object object = make_object(request.source, record);
    object.role = request.role;
    object.remarks = recipe.remarks;
    if (is_for_tiling(request.role)) object.advice = advise_on_checkouts(checkouts_, unit);
    if (record.errors == kTilingTooLarge) object.failure = {Aspect::host_gap, record.errors, request.source};
    if (!record.product.empty() || object.failure) return object;

    const Diagnostic error = parse_diagnostic(record.errors, request.source, root_);
    if (!is_settled || is_host_gap(error, unit)) failure = {error, unit};
    is_settled |= !error.lacking_header.empty();
    const bool may_go_on = attempt < kMostRepairs && request.role != SourceRole::model;
    if (may_go_on && repairs_.amend(error, unit, recipe)) continue;
    is_settled = true;
    if (may_go_on && repairs_.choose_another_header(error, unit, recipe)) continue;
    object.failure = diagnose_compile(failure->first, failure->second, index_);
    if (is_for_tiling(request.role))
      object.failure->lacks_part = may_lack_part(failure->first, failure->second, object.advice);
    if (!failure->first.lacking_header.empty() && error.lacking_header.empty())
      object.failure->detail += "\nwithout it, line " + std::to_string(error.line) + " of " +
                                std::string(tree::name_of(error.file)) + " fails: " + error.message;
    return object;
  }
}

const Object& Compiler::compile(const Request& request) {
  const std::string& source = request.source;
  std::string key =
      source + char(request.flavour) + char(request.role) + char(request.is_sliced) + request.macro;
  for (const std::string& name : request.wanted) key += " " + name;
  return objects_.get(key, [&] {
    try {
      return compile_with_repairs(request);
    } catch (const Mishap& mishap) {
      return Object{.source = source,
                    .failure = BuildFailure{Aspect::machine, mishap.cause, source},
                    .inputs = {source}};
    }
  });
}

std::variant<fs::path, BuildFailure> Compiler::link(const std::vector<const Object*>& objects,
                                                    Flavour flavour) try {
  // The plugin keeps its own, instrumented copies of inline functions. It has no start files to run its
  // destructors, so it is never unloaded.
  Arguments arguments = {system::toolchain().linker,
                         "-shared",
                         "--eh-frame-hdr",
                         "-Bsymbolic-functions",
                         "-z",
                         "nodelete",
                         "--threads=1"};
  if (flavour != Flavour::bench) append(arguments, intercept_flags_);
  if (is_test(objects[0]->role)) arguments.emplace_back("--wrap=readlink");
  // A helper may be another chip's source, which repeats names of this chip's.
  if (is_for_tiling(objects[0]->role)) arguments.emplace_back("--allow-multiple-definition");
  std::string products;
  for (const Object* object : objects) products += object->product;
  const std::string key = key_of(arguments, products);
  const cache::Record& record = records_.get(key, [&] {
    if (std::optional<cache::Record> cached = cache_.load(key)) return *cached;
    for (const Object* object : objects) arguments.push_back(cache_.product(object->product));
    // The linker would read a `%` anywhere in the output's path as a place for a random digit.
    const fs::path output = cache_.scratch(key + ".so");
    append(arguments, {"-o", output.filename()});
    cache::Record linked{.errors = run_tool(arguments, output.parent_path(), time_limit_)};
    if (linked.errors.empty()) linked.product = cache_.keep(output);
    if (is_worth_keeping(linked)) cache_.store(key, linked);
    return linked;
  });
  if (record.product.empty()) return diagnose_link(record.errors);
  return cache_.product(record.product);
} catch (const Mishap& mishap) {
  return BuildFailure{Aspect::machine, mishap.cause};
}

}  // namespace infercheck::compile

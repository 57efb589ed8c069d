#include "tool/compile/builder.h"

#include <algorithm>
#include <set>

#include "core/cxx/source.h"
#include "core/text/spelling.h"
#include "tool/compile/compiler.h"
#include "tool/compile/helpers.h"
#include "tool/compile/impact.h"
#include "tool/system/files.h"
#include "tool/tree/paths.h"

namespace infercheck::compile {
namespace {

using Objects = std::vector<const Object*>;

template <typename Value>
void drop_repeats(std::vector<Value>& values) {
  std::set<Value> seen;
  std::erase_if(values, [&](const Value& value) { return !seen.insert(value).second; });
}

/// The parts that do not build; SIZE_MAX if nothing does.
std::size_t count_faults(const std::variant<Plugin, BuildFailure>& built) {
  const auto* plugin = std::get_if<Plugin>(&built);
  return plugin == nullptr ? SIZE_MAX : plugin->omissions.size() + (plugin->lacks_definition ? 1 : 0);
}

/// Whether code beside inference may be what needs a missing symbol or a broken helper. The compiler deals
/// with an error in the source itself.
bool may_be_mended_by_slicing(const tree::Operator& op, const BuildFailure* failure) {
  std::vector<fs::path> files = {op.source};
  if (failure != nullptr) {
    if (failure->kind == Aspect::machine || (failure->file == op.source && failure->line > 0)) return false;
    files.push_back(failure->file);
  }
  append(files, op.companions);
  append(files, op.definitions);
  return std::ranges::any_of(files, [](const fs::path& file) {
    return has_other_business(blank_comments(system::read_bytes(file)));
  });
}

}  // namespace

struct Builder::State {
  State(std::shared_ptr<tree::FileIndex> files, const BuildOptions& options)
      : index(std::move(files)),
        compiler(*index, options),
        helpers(*index, compiler, "host_symbols.txt"),
        test_helpers(*index, compiler, "tester_symbols.txt") {}

  std::string from_root(const fs::path& file) const { return file.lexically_relative(index->root()); }

  std::string left_out(const fs::path& file, const BuildFailure& failure) const {
    const std::string line = failure.line > 0 ? ":" + std::to_string(failure.line) : "";
    return from_root(file) + " is left out, because it does not build: " + from_root(failure.file) + line +
           ": " + failure.message;
  }

  /// The source and the companions that build, with their helpers.
  std::variant<Objects, BuildFailure> compile_tested(const tree::Operator& op, Flavour flavour,
                                                     bool is_sliced, Plugin& plugin) {
    Objects own = {&compiler.compile({.source = op.source, .flavour = flavour, .is_sliced = is_sliced})};
    if (own[0]->failure) return *own[0]->failure;
    for (const fs::path& file : op.companions)
      own.push_back(&compiler.compile({.source = file, .flavour = flavour, .is_sliced = is_sliced}));
    for (;;) {
      Objects objects = own;
      const std::optional<BuildFailure> failure = helpers.complete(objects, flavour, is_sliced);
      if (!failure) return objects;
      const auto broken = std::ranges::find_if(own, [&](const Object* object) {
        Objects alone = {object};
        return helpers.complete(alone, flavour, is_sliced).has_value();
      });
      if (broken == own.begin() || broken == own.end()) return *failure;
      Objects alone = {*broken};
      BuildFailure omission = helpers.complete(alone, flavour, is_sliced).value_or(*failure);
      if (omission.kind == Aspect::machine) return omission;
      omission.message = left_out((*broken)->source, omission);
      plugin.omissions.push_back(omission);
      append(plugin.inputs, (*broken)->inputs);
      own.erase(broken);
    }
  }

  /// Only the laws use a model, so a benchmark does without.
  std::optional<BuildFailure> add_model(const tree::Operator& op, Flavour flavour, Objects& objects) {
    if (op.model.empty() || flavour == Flavour::bench) return std::nullopt;
    Objects model = {&compiler.compile({op.model, Flavour::check, SourceRole::model})};
    std::optional<BuildFailure> failure = helpers.complete(model, flavour, false);
    if (failure) failure->message = "its model " + from_root(op.model) + ": " + failure->message;
    for (const Object* object : model) {
      if (!std::ranges::contains(objects, object)) objects.push_back(object);
    }
    return failure;
  }

  /// Completes the objects with helpers, and links them into the plugin.
  std::optional<BuildFailure> link(Objects objects, Flavour flavour, bool is_sliced, Plugin& plugin) {
    if (auto failure = helpers.complete(objects, flavour, is_sliced)) return failure;
    const auto linked = compiler.link(objects, flavour);
    if (const auto* failure = std::get_if<BuildFailure>(&linked)) {
      return BuildFailure{failure->kind, failure->message, objects.back()->source};
    }
    plugin.library = std::get<fs::path>(linked);
    for (const Object* object : objects) {
      append(plugin.inputs, object->inputs);
      append(plugin.remarks, object->remarks);
    }
    return std::nullopt;
  }

  /// Adds each OpDef that builds. They go last, because the first copy of an inline function wins and their
  /// copies are not instrumented.
  std::optional<BuildFailure> link_with_definitions(const tree::Operator& op, Objects objects,
                                                    Flavour flavour, bool is_sliced, Plugin& plugin) {
    const auto is_linked = [&](const fs::path& file) {
      return std::ranges::contains(objects, file.string(), &Object::source);
    };
    auto count = std::ranges::count_if(op.definitions, is_linked);
    std::optional<BuildFailure> first_failure;
    for (const fs::path& file : op.definitions) {
      if (is_linked(file)) continue;
      // Each is a class with the operator's name, so all but one are renamed.
      const std::string rename = count == 0 ? "" : op.name + "=" + op.name + "_" + std::to_string(count);
      objects.push_back(&compiler.compile({file, flavour, SourceRole::definition, rename, is_sliced}));
      const std::optional<BuildFailure> failure = link(objects, flavour, is_sliced, plugin);
      count += failure ? 0 : 1;
      if (!failure) continue;
      if (failure->kind == Aspect::machine) return failure;
      plugin.lacks_definition = true;
      plugin.remarks.push_back("the OpDef in " + left_out(file, *failure));
      append(plugin.inputs, objects.back()->inputs);
      objects.pop_back();
      if (!first_failure) first_failure = failure;
    }
    if (!plugin.library.empty()) return std::nullopt;
    const std::optional<BuildFailure> failure = link(objects, flavour, is_sliced, plugin);
    return failure || count > 0 || !op.proto_text.empty() ? failure : first_failure;
  }

  void add_literals(const tree::Operator& op, const Objects& objects, Plugin& plugin) {
    append(plugin.strings, compiler.sources().file(op.source).literals.strings);
    if (!op.proto_file.empty()) {
      append(plugin.strings, documented_words(system::read_text(op.proto_file), op.name));
    }
    for (const Object* object : objects) {
      for (const std::string& file : object->inputs) {
        const Literals& literals = compiler.sources().file(file).literals;
        append(plugin.strings, literals.strings);
        if (file == object->source || tree::is_within(file, tree::operator_folder(object->source))) {
          append(plugin.integers, literals.integers);
        }
      }
    }
    drop_repeats(plugin.strings);
    drop_repeats(plugin.integers);
  }

  std::variant<Plugin, BuildFailure> build(const tree::Operator& op, Flavour flavour, bool is_sliced) {
    Plugin plugin{.inputs = {op.source}};
    auto tested = compile_tested(op, flavour, is_sliced, plugin);
    if (const auto* failure = std::get_if<BuildFailure>(&tested)) return *failure;
    auto& objects = std::get<Objects>(tested);
    add_literals(op, objects, plugin);
    // The last registration wins, so the source follows its companions and helpers.
    std::ranges::reverse(objects);
    if (auto failure = add_model(op, flavour, objects)) return *failure;
    if (auto failure = link_with_definitions(op, objects, flavour, is_sliced, plugin)) return *failure;
    if (!op.proto_file.empty()) plugin.inputs.push_back(op.proto_file);
    drop_repeats(plugin.inputs);
    drop_repeats(plugin.remarks);
    plugin.digest = system::digest(plugin.library.filename().string() + op.proto_text);
    return plugin;
  }

  std::variant<fs::path, BuildFailure> build_test(const fs::path& file, SourceRole role,
                                                  const std::string& macro = "") {
    Objects objects = {&compiler.compile({file, Flavour::check, role, macro})};
    if (auto failure = test_helpers.complete(objects, Flavour::check, false, role, macro)) return *failure;
    return compiler.link(objects, Flavour::check);
  }

  /// With the setting that would help, where something is absent.
  std::optional<BuildFailure> complete_tiling(Objects& objects, Flavour flavour) {
    std::optional<BuildFailure> failure = helpers.complete(objects, flavour, false, SourceRole::tiling);
    const auto is_held_back = [&](const Object* object) {
      // A stand-in's body is emitted only where something calls it.
      return !object->advice.empty() &&
             (object->failure
                  ? object->failure->lacks_part
                  : std::ranges::contains(object->symbols.needed, "_ZN10infercheck4host11unsupportedEv"));
    };
    if (const auto held = std::ranges::find_if(objects, is_held_back); held != objects.end())
      return BuildFailure{Aspect::host_gap, (*held)->advice, (*held)->source};
    if (failure && (failure->lacks_part || failure->kind == Aspect::link ||
                    compiler.checkouts().holds(failure->file.native())))
      failure->kind = Aspect::host_gap;
    return failure;
  }

  std::optional<BuildFailure> add_tiling(const tree::TilingSources& group, Flavour flavour, Plugin& plugin) {
    Objects objects;
    for (const std::string& file : group.files) {
      objects.push_back(&compiler.compile({file, flavour, SourceRole::tiling}));
      if (objects.back()->failure) break;
    }
    if (auto failure = complete_tiling(objects, flavour)) return failure;
    // The first copy of an inline function wins, and the checkouts' are not instrumented.
    const auto of_checkouts = std::ranges::stable_partition(
        objects, [](const Object* it) { return it->role != SourceRole::checkout; });
    const auto linked = compiler.link(objects, flavour);
    if (const auto* failure = std::get_if<BuildFailure>(&linked))
      return BuildFailure{failure->kind, failure->message, group.files[0]};
    plugin.tiling.push_back({std::get<fs::path>(linked), group.files[0], group.chips});
    plugin.digest = system::digest(plugin.digest + plugin.tiling.back().library.filename().string());
    for (const Object* object : std::span(objects.begin(), of_checkouts.begin())) {
      append(plugin.inputs, object->inputs);
      for (const std::string& file : object->inputs) {
        if (!tree::is_within(file, tree::operator_folder(object->source))) continue;
        const Literals& literals =
            tiling_literals.get(file, [&] { return find_literals(system::read_text(file)); });
        append(plugin.strings, literals.strings);
        append(plugin.integers, literals.integers);
      }
    }
    return std::nullopt;
  }

  std::shared_ptr<tree::FileIndex> index;
  Compiler compiler;
  HelperSearch helpers;
  HelperSearch test_helpers;
  system::Memo<Literals> tiling_literals;
  std::once_flag impact_made;
  std::optional<Impact> impact;
};

Builder::Builder(std::shared_ptr<tree::FileIndex> index, const BuildOptions& options)
    : state_(std::make_unique<State>(std::move(index), options)) {}

Builder::~Builder() = default;

std::variant<Plugin, BuildFailure> Builder::build(const tree::Operator& op, Flavour flavour) {
  if (op.is_legacy) {
    return BuildFailure{
        Aspect::host_gap,
        "INFER_FUNC_REG functions, which take a ge::Operator, are not supported; only those of "
        "IMPL_OP_INFERSHAPE, IMPL_OP and SetInferShape are",
        op.source, op.line};
  }
  auto whole = state_->build(op, flavour, false);
  const auto* failure = std::get_if<BuildFailure>(&whole);
  if (count_faults(whole) == 0 || !may_be_mended_by_slicing(op, failure)) return whole;
  auto sliced = state_->build(op, flavour, true);
  if (count_faults(sliced) >= count_faults(whole))
    return failure != nullptr && failure->kind == Aspect::link ? sliced : whole;
  if (failure != nullptr)
    std::get<Plugin>(sliced).remarks.push_back(
        "only what inference uses is built, since the rest does not link: " + failure->message);
  return sliced;
}

void Builder::add_tiling(const std::vector<tree::TilingSources>& groups, Flavour flavour, Plugin& plugin) {
  for (const tree::TilingSources& group : groups) {
    std::optional<BuildFailure> failure = state_->add_tiling(group, flavour, plugin);
    if (!failure) continue;
    if (groups.size() > 1) failure->message.insert(0, "on " + group.chips[0] + ": ");
    plugin.omissions.push_back(*std::move(failure));
  }
  drop_repeats(plugin.inputs);
  drop_repeats(plugin.strings);
  drop_repeats(plugin.integers);
}

std::variant<fs::path, BuildFailure> Builder::build_test(const fs::path& file, const std::string& chip) {
  // Each tree's helpers fake a chip of their own, on which its tests' expectations rest.
  if (!chip.empty())
    return state_->build_test(file, SourceRole::tiling_test, "BUILD_SOC_VERSION=" + squash(chip, "_"));
  auto with_ours = state_->build_test(file, SourceRole::test);
  if (std::holds_alternative<fs::path>(with_ours)) return with_ours;
  // A tree's helpers may have grown beyond those that ours stand for.
  auto with_its_own = state_->build_test(file, SourceRole::bare_test);
  return std::holds_alternative<fs::path>(with_its_own) ? with_its_own : with_ours;
}

bool Builder::may_depend_on(const tree::Tree& tree, const tree::Operator& op,
                            const std::vector<fs::path>& changed,
                            const std::vector<std::string>& tiling_sources) {
  std::call_once(state_->impact_made, [&] {
    state_->impact.emplace(tree, state_->compiler.sources(), state_->compiler.project());
  });
  return state_->impact->reaches(op, changed, tiling_sources);
}

}  // namespace infercheck::compile

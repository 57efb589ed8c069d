#include "tool/tree/tree.h"

#include <algorithm>
#include <list>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "core/error.h"
#include "tool/system/files.h"
#include "tool/system/parallel.h"
#include "tool/tree/file_index.h"
#include "tool/tree/parts.h"
#include "tool/tree/paths.h"

namespace infercheck::tree {
namespace {

using Kind = Part::Kind;
using Parts = std::vector<const Part*>;

/// A linked file keeps its own name and folder, as it does for the compiler.
std::string existing_path(const fs::path& given) {
  std::error_code error;
  const fs::path real = fs::canonical(given, error);
  if (error) throw Error("cannot read " + given.string() + ": " + error.message());
  return fs::is_directory(real) ? real : fs::canonical(fs::absolute(given).parent_path()) / given.filename();
}

bool is_marked(std::string_view folder) {
  std::error_code unreadable;
  return fs::exists(fs::path(folder) / "infercheck.toml", unreadable) ||
         fs::exists(fs::path(folder) / ".git", unreadable);
}

/// The parts of operators in the files read so far.
class Catalogue {
 public:
  explicit Catalogue(FileIndex& index) : index_(index) {}

  /// Reads the files that the user asked about; one that cannot be read is an error.
  Parts read_searched(const std::vector<std::string_view>& files) {
    Parts shapes = read(files, true);
    std::erase_if(shapes, [](const Part* part) { return part->kind != Kind::shape; });
    for (const Part* shape : shapes) wanted_.insert(shape->op);
    return shapes;
  }

  /// The operator's parts in those files, nearest first.
  Parts look_up(const Part& shape, Files files, bool likely_files_only) {
    const auto is_eligible = [&](std::string_view file) {
      return !likely_files_only || is_named_like_a_part(file) || name_of(parent_of(file)) != "op_host";
    };
    if (scopes_read_.emplace(files.data(), files.size()).second) {
      std::vector<std::string_view> eligible;
      std::ranges::copy_if(files, std::back_inserter(eligible), is_eligible);
      read(eligible, false);
    }
    Parts found;
    for (const Part& part : parts_[shape.op]) {
      if (std::ranges::binary_search(files, part.file) && is_eligible(part.file)) found.push_back(&part);
    }
    std::ranges::sort(found, {}, [&](const Part* part) {
      return std::tuple(part->file != shape.file, distance(shape.file, part->file), part->file, part->line);
    });
    return found;
  }

 private:
  std::vector<Part> read_file(const std::string& file, bool searched) const try {
    std::string bytes = system::read_bytes(file);
    // Looking for a few names is much quicker than parsing; pasting can make a name that is not there.
    const auto is_mentioned = [&](const std::string& op) { return mentions(bytes, op); };
    if (!searched && wanted_.size() <= 8 && std::ranges::none_of(wanted_, is_mentioned) &&
        !mentions(bytes, "##")) {
      return {};
    }
    return find_parts(file, std::move(bytes), index_);
  } catch (const Error&) {
    if (searched) throw;
    return {};
  }

  Parts read(std::vector<std::string_view> files, bool searched) {
    std::erase_if(files,
                  [&](auto file) { return file.ends_with(".cases") || !files_read_.insert(file).second; });
    std::vector<std::vector<Part>> found(files.size());
    system::parallel_for(files.size(), files.size() < 64 ? 1 : 0,
                         [&](std::size_t i) { found[i] = read_file(std::string(files[i]), searched); });
    Parts added;
    for (std::vector<Part>& parts : found) {
      for (Part& part : parts) added.push_back(&parts_[part.op].emplace_back(std::move(part)));
    }
    return added;
  }

  FileIndex& index_;
  std::set<std::string> wanted_;
  std::unordered_set<std::string_view> files_read_;
  std::set<std::pair<const std::string*, std::size_t>> scopes_read_;
  std::unordered_map<std::string, std::list<Part>> parts_;
};

/// Gathers what belongs to one registration of a shape function.
class Assembly {
 public:
  explicit Assembly(const Part& shape) : shape_(shape), op_{shape.op, shape.file, shape.line} {}

  /// Takes the parts that are still lacking, unless they belong to a namesake.
  void take_own(const Parts& parts) {
    const Assembly before = *this;
    for (const Part* part : parts) {
      const bool belongs_elsewhere = std::ranges::any_of(parts, [&](const Part* rival) {
        const bool is_namesake =
            rival->kind == Kind::shape ? rival->file != shape_.file : before.is_second(*rival);
        return is_namesake && !distance(shape_.file, rival->file).through_tests &&
               nearness(*part, *rival) < nearness(*part, shape_);
      });
      const bool is_stub = distance(shape_.file, part->file).through_tests;
      if (!belongs_elsewhere && !is_stub && !before.has(part->kind)) take(*part);
    }
  }

  /// A namesake's signature, or a test's, is better than none.
  void take_any_signature(const Parts& parts) {
    for (const Part* part : parts) {
      if (!has_signature() && (part->kind == Kind::proto || part->kind == Kind::definition)) take(*part);
    }
  }

  bool has(Kind kind) const {
    if (kind == Kind::companion) return has_dtype_function_;
    return std::ranges::any_of(taken_, [&](const Part* part) { return part->kind == kind; });
  }
  bool has_signature() const { return has(Kind::proto) || has(Kind::definition); }
  bool is_complete() const { return has(Kind::proto) && has(Kind::definition) && has(Kind::companion); }
  const Operator& result() const { return op_; }

 private:
  static std::pair<std::size_t, std::size_t> nearness(const Part& from, const Part& to) {
    const Distance apart = distance(from.file, to.file);
    return from.file == to.file ? std::pair<std::size_t, std::size_t>() : std::pair(apart.up + 1, apart.down);
  }

  /// Another proto or OpDef besides ours shows that its folder holds another operator.
  bool is_second(const Part& part) const {
    return part.kind != Kind::companion && has(part.kind) && std::ranges::count(taken_, &part) == 0;
  }

  void add_file(std::vector<fs::path>& files, const std::string& file) const {
    if (file != shape_.file && std::ranges::count(files, fs::path(file)) == 0) files.emplace_back(file);
  }

  void take(const Part& part) {
    if ((part.kind == Kind::shape && part.file != shape_.file) ||
        (part.kind == Kind::proto && has(Kind::proto)))
      return;
    // The source's own OpDef is always linked, and leaves no room for another.
    const auto is_own_definition = [&](const Part* taken) {
      return taken->kind == Kind::definition && taken->file == shape_.file;
    };
    if (part.kind == Kind::definition && std::ranges::any_of(taken_, is_own_definition)) return;
    taken_.push_back(&part);
    has_dtype_function_ |= part.has_dtype_function;
    if (part.kind == Kind::companion) add_file(op_.companions, part.file);
    if (part.kind == Kind::definition) add_file(op_.definitions, part.file);
    if (part.kind == Kind::proto) {
      op_.proto_file = part.file;
      op_.proto_text = part.proto_text;
    }
  }

  const Part& shape_;
  Operator op_;
  Parts taken_;
  bool has_dtype_function_ = false;
};

Operator assemble(const Part& shape, Catalogue& catalogue, FileIndex& index) {
  Assembly assembly(shape);
  Parts parts;
  for (int step = 0; step <= int(Reach::shared) ? !assembly.is_complete() : !assembly.has_signature();
       ++step) {
    const auto files = index.around(shape.file, step, Reach::above);
    if (!files) break;
    parts = catalogue.look_up(shape, *files, step == int(Reach::shared));
    assembly.take_own(parts);
    if (step >= int(Reach::tree)) assembly.take_any_signature(parts);
  }
  return assembly.result();
}

bool is_excluded(std::string_view path, const std::string& root, const std::vector<std::string>& globs) {
  for (; !globs.empty() && path.size() > root.size() && is_within(path, root); path = parent_of(path)) {
    const std::string relative(path.substr(root == "/" ? 1 : root.size() + 1));
    for (std::string glob : globs) {
      if (glob.starts_with("./")) glob.erase(0, 2);
      // `**/` may stand for no folder at all, and a folder's name may end with a slash.
      if (system::matches_glob(glob, relative) || system::matches_glob(glob, relative + "/") ||
          (glob.starts_with("**/") && system::matches_glob(glob, "/" + relative))) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

fs::path find_root(const SearchOptions& options) {
  if (options.root) {
    const std::string root = existing_path(*options.root);
    if (!fs::is_directory(root)) throw Error("the root " + options.root->string() + " is not a folder");
    return root;
  }
  std::string common;
  for (const fs::path& given : options.paths) {
    const std::string path = existing_path(given);
    if (common.empty()) common = fs::is_directory(path) ? path : parent_of(path);
    while (!is_within(path, common)) common = std::string(parent_of(common));
  }
  if (common.empty()) throw Error("there is no path to search");
  for (std::string_view folder = common; folder != "/"; folder = parent_of(folder)) {
    if (is_marked(folder)) return folder;
  }
  return common;
}

Tree discover(const SearchOptions& options) {
  const std::string root = find_root(options);
  Tree tree{.root = root, .index = std::make_shared<FileIndex>(root, options.root || is_marked(root))};
  const auto is_hidden = [&](std::string_view path) { return is_excluded(path, root, options.excludes); };

  std::set<std::string> case_files;
  const auto add_case_files = [&](Files files) {
    for (const std::string& file : files) {
      if (file.ends_with(".cases") && !is_hidden(file)) case_files.insert(file);
    }
  };

  std::vector<std::string> paths;
  std::ranges::transform(options.paths, std::back_inserter(paths), existing_path);
  std::vector<std::string_view> searched;
  for (const std::string& path : paths) {
    const bool is_folder = fs::is_directory(path);
    const Files files = is_folder ? tree.index->under(path) : Files(&path, 1);
    add_case_files(files);
    std::ranges::copy_if(files, std::back_inserter(searched), [&](const std::string& file) {
      return (is_source(file) || (is_folder && is_header(file) && is_named_like_a_part(file))) &&
             !is_in_tests(file, path) && !is_hidden(file);
    });
  }
  for (const auto& [folder, cause] : tree.index->unreadable()) {
    if (!is_hidden(folder)) throw Error("cannot read " + folder + ": " + cause);
  }

  Catalogue catalogue(*tree.index);
  Parts shapes = catalogue.read_searched(searched);
  const auto identity = [](const Part* shape) { return std::tie(shape->file, shape->op); };
  std::ranges::sort(shapes, {},
                    [](const Part* shape) { return std::tie(shape->file, shape->op, shape->line); });
  shapes.erase(std::ranges::unique(shapes, {}, identity).begin(), shapes.end());
  std::set<std::string_view> folders;
  for (const Part* shape : shapes) {
    tree.operators.push_back(assemble(*shape, catalogue, *tree.index));
    folders.insert(operator_folder(shape->file));
  }
  for (const std::string_view folder : folders) add_case_files(tree.index->under(folder));
  tree.case_files.assign(case_files.begin(), case_files.end());
  return tree;
}

}  // namespace infercheck::tree

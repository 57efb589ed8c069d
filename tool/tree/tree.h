#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/run_result.h"
#include "tool/system/filesystem.h"
#include "tool/tree/parts.h"

namespace infercheck::tree {

/// One registration of a shape function, or else of a dtype function or a `Follow`, with the files that
/// belong to it. Paths are absolute.
struct Operator {
  std::string name;
  /// The file and line that register it.
  fs::path source;
  int line = 0;
  /// Other files that register parts of it, such as its dtype function.
  std::vector<fs::path> companions;
  /// Files with its OpDef, nearest first, unless that is in `source`.
  std::vector<fs::path> definitions;
  /// Its REG_OP declaration, if it has one.
  fs::path proto_file;
  std::string proto_text;
  /// The user's own model of it, if there is one. A workspace adds that of its family.
  fs::path model;
  /// It has only an INFER_FUNC_REG function, which cannot be run.
  bool is_legacy = false;
  bool has_shape_function = true;
  /// It has an OpDef and tiling, and nothing that infers.
  bool is_only_tiled = false;
  /// It has one beside the function that is checked.
  bool has_legacy_function = false;

  /// Whether its source, a companion, an OpDef or its proto is that file.
  bool has_part_in(const fs::path& file) const;
};

struct DiscoveryOptions {
  /// Folders or files, all in one tree.
  std::vector<fs::path> paths;
  /// If empty, the nearest folder above that has `infercheck.toml` or `.git`, or else the paths' own
  /// operator's.
  fs::path root;
  /// Globs over paths from the root. They hide operators and case files, never headers.
  std::vector<std::string> excludes;
  /// Without one, only the text is read.
  Census census;
  /// An OpDef with tiling and no inference is an operator too.
  bool tiling = false;
};

/// A REG_OP or an OpDef.
struct Declaration {
  std::string op;
  fs::path file;
  int line = 0;
};

struct Tree {
  fs::path root;
  /// Those under the searched paths, sorted by source and name. A path with no shape function stands for the
  /// operators whose other parts it holds.
  std::vector<Operator> operators;
  /// Those that only a search with `tiling` would add. Their cases and their entries in a baseline are not
  /// stale.
  std::vector<Declaration> only_tiled;
  /// The `.cases` files under the searched paths or in those operators' folders, sorted.
  std::vector<fs::path> case_files;
  /// The `.csv` files below a `tests/st` folder in the same places, sorted.
  std::vector<fs::path> case_tables;
  /// Those in the sources under the searched paths, and in headers that are named like one.
  std::vector<Declaration> declarations;
  /// What lies under the searched paths and yields no operator, or one without shapes. Sorted.
  std::vector<Unchecked> unchecked;
  /// The sources in the same places as the case files that are written against our models' headers.
  std::vector<fs::path> model_files;
  /// What a build needs to find headers and helper sources.
  std::shared_ptr<FileIndex> index;
};

/// Whether one of the globs matches the path, or a folder between it and the root.
bool is_excluded(std::string_view path, const std::string& root, const std::vector<std::string>& globs);

/// The nearest `*_model.cpp` that is written against our headers, and has an operator or a family of this
/// name. Empty if there is none.
fs::path find_model(const std::string& name, const fs::path& near, Files files);

fs::path find_root(const DiscoveryOptions& options);

std::shared_ptr<FileIndex> open_index(const DiscoveryOptions& options);

/// Throws Error for a path that does not exist or cannot be read. It opens an index unless it is given one.
Tree discover(const DiscoveryOptions& options, std::shared_ptr<FileIndex> index = nullptr);

/// The first file to register each shape function, of those at most `depth` folders below the root. It is far
/// quicker than discover(), and passes over what cannot be read.
using SourcesByName = std::map<std::string, fs::path>;
SourcesByName find_sources_down_to(const Tree& tree, std::size_t depth);

}  // namespace infercheck::tree

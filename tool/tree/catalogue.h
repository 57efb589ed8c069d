#pragma once

#include <array>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "tool/tree/parts.h"
#include "tool/tree/tree.h"

namespace infercheck::tree {

using Parts = std::vector<const Part*>;

/// The parts of operators in the files read so far. It reads more only when an operator lacks something.
class Catalogue {
 public:
  Catalogue(FileIndex& index, Census census) : index_(index), finder_(index, std::move(census)) {}

  /// The parts in the files that the user asked about. Call it once, first. Throws Error if a file cannot be
  /// read.
  Parts read_searched(const std::vector<std::string_view>& files);

  /// Those of them that are reference models.
  const std::vector<std::string>& models() const { return models_; }

  /// The registration of the shape function nearest to a proto or an OpDef, or null.
  const Part* find_shape(const Part& signature);

  /// The operator that a registration of a shape function stands for, or a part that has to do without one.
  Operator assemble(const Part& shape);

 private:
  enum class Filter { every_file, likely_parts, likely_registrations };

  static bool passes(Filter filter, std::string_view file);
  Parts look_up(const Part& origin, Files files, Filter filter);
  void add_neighbours(const Part& origin, Parts& parts);
  Parts read(std::vector<std::string_view> files, bool searched);
  std::vector<Part> read_file(const std::string& file, bool searched);

  FileIndex& index_;
  PartFinder finder_;
  std::set<std::string> wanted_;
  std::mutex models_mutex_;
  std::vector<std::string> models_;
  std::unordered_set<std::string_view> files_read_;
  std::set<std::tuple<const std::string*, std::size_t, Filter>> scopes_read_;
  /// By operator and kind, then by file.
  std::unordered_map<std::string, std::array<std::multimap<std::string, Part>, 6>> parts_;
};

}  // namespace infercheck::tree

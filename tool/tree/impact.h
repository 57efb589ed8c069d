#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "tool/tree/outline.h"
#include "tool/tree/sources.h"
#include "tool/tree/tree.h"

namespace infercheck::tree {

/// Tells from the sources' text alone which operators a change can reach. Threads may share it.
class Impact {
 public:
  Impact(FileIndex& index, Sources& sources) : index_(index), sources_(sources) {}

  bool reaches(const Operator& op, const std::vector<fs::path>& changed);

 private:
  /// What one source is built from.
  struct Footprint {
    /// The source and its headers, with links followed.
    std::vector<std::string> files;
    /// The file name in each `#include`.
    std::vector<std::string> included_names;
    bool computes_include = false;
    /// The sources that may define what it only declares, present or not.
    std::vector<std::string> helpers;
    /// It declares something that no source named like a header defines, so that any source might have.
    bool has_loose_end = false;
  };
  using Definers = std::unordered_map<std::string, std::vector<std::string>>;

  const Footprint& footprint(const std::string& source);
  void add_helpers(const std::vector<std::string>& files, Footprint& footprint);
  const Outline& outline(const std::string& file);
  const Definers& definers();
  const std::string& real_path(const std::string& file);
  bool touches(const Footprint& footprint, const std::string& changed);

  FileIndex& index_;
  Sources& sources_;
  Memo<Footprint> footprints_;
  Memo<Outline> outlines_;
  Memo<Definers> definers_;
  Memo<std::string> real_paths_;
};

}  // namespace infercheck::tree

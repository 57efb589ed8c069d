#pragma once

#include <set>
#include <string>
#include <vector>

#include "tool/compile/project.h"
#include "tool/compile/sources.h"
#include "tool/tree/tree.h"

namespace infercheck::compile {

/// Tells from paths and `#include` lines which operators a change can reach. It errs towards yes: any source
/// may be an operator's helper, so one outside the operators' folders reaches them all. Threads may share
/// it.
class Impact {
 public:
  Impact(const tree::Tree& tree, Sources& sources, Project& project);

  bool reaches(const tree::Operator& op, const std::vector<fs::path>& changed,
               const std::vector<std::string>& tiling_sources);

 private:
  /// What a file may take from other sources, and give to them.
  struct Names {
    std::set<std::string> declared;
    std::set<std::string> defined;
    /// It has an `extern` inside a function or an `#include MACRO`, which may lead anywhere.
    bool is_open = false;
  };

  const Names& names_in(const std::string& file);
  const std::vector<std::string>& files_of(const std::string& source);
  const std::string& real_path(const std::string& file);
  const std::string& owner_of(const std::string& file);
  bool may_reach_all(const std::string& changed);
  bool lacks_macro_of(const std::string& file, const std::string& cmake);
  bool touches(const std::string& file, const std::string& changed);

  tree::FileIndex& index_;
  const std::string root_;
  Sources& sources_;
  Project& project_;
  std::set<std::string> operator_folders_;
  system::Memo<Names> names_;
  system::Memo<std::vector<std::string>> files_;
  system::Memo<std::string> real_paths_;
  system::Memo<std::string> owners_;
  system::Memo<bool> reach_all_;
  system::Memo<std::vector<std::string>> cmake_macros_;
};

}  // namespace infercheck::compile

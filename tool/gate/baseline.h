#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/finding.h"

// The baseline file. An entry is a finding cut down to what outlasts an edit: it has no line or message.
namespace infercheck::gate {

using Baseline = std::vector<Finding>;

Finding entry_for(const Finding& finding);

/// Throws Error with the file and the line.
Baseline parse_baseline(const std::string& file, std::string_view content);

/// Sorted, so that equal baselines are equal files.
std::string to_text(Baseline baseline);

/// What a run learnt about a baseline. It is applied to the file as it is by then, which keeps what a person
/// or another run wrote meanwhile.
class Amendment {
 public:
  void drop(const Finding& entry) { successors_[key_of(entry)] = std::nullopt; }
  void replace(const Finding& entry, const Finding& successor) { successors_[key_of(entry)] = successor; }
  /// It takes the place of an entry of the same cause, and keeps that one's reason.
  void add(const Finding& finding) { additions_.push_back(entry_for(finding)); }

  /// The entries that replace others.
  std::vector<Finding*> successors();

  Baseline applied_to(const Baseline& baseline) const;

 private:
  using Key = std::tuple<std::string, std::string, std::string, std::string>;
  static Key key_of(const Finding& entry) { return {entry.source, entry.op, entry.id, entry.witness}; }

  std::map<Key, std::optional<Finding>> successors_;
  Baseline additions_;
};

}  // namespace infercheck::gate

#include "tool/gate/matching.h"

#include <algorithm>

namespace infercheck::gate {
namespace {

/// Such a finding is about a whole run, and has no site of its own.
bool goes_by_name(const Finding& finding) {
  return finding.witness.empty() || finding.law == Law::checked || finding.law == Law::expectation ||
         (finding.law == Law::deterministic && finding.detail == "earlier calls");
}

bool same_name(const Finding& a, const Finding& b) { return a.law == b.law && a.detail == b.detail; }

/// Which input gets the blame for a fault that several can show depends on the seed.
bool alike(const Finding& a, const Finding& b) {
  return a.law == b.law && (a.detail == b.detail || a.detail.ends_with(kSeveralUnknowns) ||
                            b.detail.ends_with(kSeveralUnknowns));
}

bool same_cause(const Finding& a, const Finding& b) {
  return alike(a, b) && a.file == b.file && a.line == b.line;
}

bool has_cause(const std::vector<Finding>& findings, const Finding& cause) {
  return std::any_of(findings.begin(), findings.end(),
                     [&](const Finding& finding) { return same_cause(finding, cause); });
}

/// One entry, against the findings of its operator.
class EntryMatch {
 public:
  EntryMatch(const Retrial& retrial, std::vector<Finding>& findings)
      : retrial_(retrial), entry_(*retrial.entry), findings_(findings) {
    if (!retrial.replay) return;
    // A witness may break the law in other ways too, and those are no business of this entry's.
    for (const Finding& shown : *retrial.replay) {
      if (alike(shown, entry_) && (own_ == nullptr || shown.detail == entry_.detail)) own_ = &shown;
    }
  }

  /// Adds what the witness shows and the search missed.
  void add_replayed() {
    if (own_ != nullptr && std::none_of(findings_.begin(), findings_.end(),
                                        [&](const Finding& finding) { return is_its(finding); })) {
      findings_.push_back(*own_);
    }
    if (own_ != nullptr || !retrial_.replay) return;
    for (const Finding& shown : *retrial_.replay) {
      if (!has_cause(findings_, shown)) findings_.push_back(shown);
    }
  }

  /// Returns the entry as it should now be stored, if its fault is still there.
  std::optional<Finding> claim_findings() {
    const Finding* claimed = nullptr;
    for (Finding& finding : findings_) {
      if (!is_its(finding)) continue;
      if (finding.severity <= entry_.severity) finding.status = FindingStatus::known;
      if (claimed == nullptr || finding.detail == entry_.detail) claimed = &finding;
      if (!entry_.reason.empty() && (finding.reason.empty() || finding.detail == entry_.detail))
        finding.reason = entry_.reason;
    }
    if (claimed == nullptr) return std::nullopt;
    Finding successor = entry_for(claimed->detail == entry_.detail || own_ == nullptr ? *claimed : *own_);
    successor.severity = entry_.severity;
    // A witness that works is kept, so that another seed changes nothing in the file.
    if (own_ != nullptr) {
      successor.witness = entry_.witness;
      successor.twin = entry_.twin;
    }
    return successor;
  }

  bool was_tried() const {
    return (retrial_.replay || !has_replay(entry_)) && (retrial_.looked_for || !goes_by_name(entry_));
  }

  /// Then the fault has changed, rather than gone.
  bool shows_new_fault() const {
    return retrial_.replay && std::any_of(findings_.begin(), findings_.end(), [&](const Finding& finding) {
             return finding.status == FindingStatus::fresh && has_cause(*retrial_.replay, finding);
           });
  }

 private:
  bool is_its(const Finding& finding) const {
    if (goes_by_name(entry_)) return same_name(finding, entry_);
    // A witness may be outdated, or need a case file's word, while the very same line still fails.
    return own_ == nullptr ? finding.id == entry_.id && same_name(finding, entry_)
                           : same_cause(finding, *own_);
  }

  const Retrial& retrial_;
  const Finding& entry_;
  std::vector<Finding>& findings_;
  /// The entry's cause, as its witness shows it now.
  const Finding* own_ = nullptr;
};

Finding as_fixed(Finding entry) {
  entry.status = FindingStatus::fixed;
  entry.message = "no longer breaks the law" + (entry.detail.empty() ? "" : " (" + entry.detail + ")");
  if (entry.file.empty()) entry.file = entry.source;
  return entry;
}

}  // namespace

bool has_replay(const Finding& finding) {
  return !finding.witness.empty() && finding.law != Law::expectation;
}

std::vector<const Finding*> match_baseline(const std::string& source, const std::vector<Retrial>& retrials,
                                           std::vector<Finding>& findings, Amendment& amendment) {
  std::vector<EntryMatch> matches;
  matches.reserve(retrials.size());
  for (const Retrial& retrial : retrials) matches.emplace_back(retrial, findings).add_replayed();

  std::vector<std::optional<Finding>> successors;
  successors.reserve(matches.size());
  for (EntryMatch& match : matches) successors.push_back(match.claim_findings());

  std::vector<Finding> fixed;
  std::vector<const Finding*> untried;
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const Finding& entry = *retrials[i].entry;
    Finding moved = entry;
    moved.source = source;
    if (successors[i]) {
      amendment.replace(entry, *successors[i]);
    } else if (matches[i].was_tried()) {
      amendment.drop(entry);
      if (!matches[i].shows_new_fault()) fixed.push_back(as_fixed(moved));
    } else {
      amendment.replace(entry, entry_for(moved));
      untried.push_back(&entry);
    }
  }
  findings.insert(findings.end(), fixed.begin(), fixed.end());
  return untried;
}

bool is_old(const Finding& finding, const Replay& replay, const std::vector<Finding>& searched,
            const SameSite& same_site) {
  if (goes_by_name(finding)) {
    const bool has_answer = finding.law == Law::expectation;
    return std::any_of(searched.begin(), searched.end(), [&](const Finding& before) {
      return same_name(finding, before) && before.message == finding.message &&
             (!has_answer || (before.actual == finding.actual && before.expected == finding.expected));
    });
  }
  return replay && std::any_of(replay->begin(), replay->end(), [&](const Finding& before) {
           // Only a search can tell that a case file vouches for a case, or that every case fails.
           const auto is_as_grave = [&](const Finding& other) {
             return same_cause(other, before) && other.severity >= finding.severity;
           };
           return same_name(finding, before) && same_site(finding, before) &&
                  (is_as_grave(before) || std::any_of(searched.begin(), searched.end(), is_as_grave));
         });
}

}  // namespace infercheck::gate

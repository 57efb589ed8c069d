#include "tool/gate/matching.h"

#include <algorithm>

// An entry has no line number, and the source may have moved since it was written. So its witness is run
// again, and the site at which that fails now says which of this run's findings the entry stands for.
namespace infercheck::gate {
namespace {

/// Such a finding is about a whole run, and has no site of its own.
bool goes_by_name(const Finding& finding) {
  return finding.witness.empty() || info(finding.cause.law).needs == Needs::tree ||
         finding.cause.aspect == Aspect::earlier_calls;
}

bool has_cause(const std::vector<Finding>& findings, const Finding& cause) {
  return std::ranges::any_of(findings, [&](const Finding& finding) { return same_cause(finding, cause); });
}

/// One entry, against the findings of its operator.
class EntryMatch {
 public:
  EntryMatch(const Retrial& retrial, std::vector<Finding>& findings)
      : retrial_(retrial), entry_(*retrial.entry), findings_(findings) {
    if (!retrial.replay) return;
    // A witness may break the law in other ways too, and those are no business of this entry's.
    for (const Finding& shown : *retrial.replay) {
      const auto likeness = [&](const Finding& it) {
        return std::pair(it.id == entry_.id, it.cause == entry_.cause);
      };
      if (may_be_same(shown.cause, entry_.cause) && (own_ == nullptr || likeness(shown) > likeness(*own_)))
        own_ = &shown;
    }
  }

  /// Adds what the witness shows and the search missed.
  void add_replayed() {
    if (own_ != nullptr &&
        std::ranges::none_of(findings_, [&](const Finding& finding) { return is_its(finding); })) {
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
      if (claimed == nullptr || (finding.cause == entry_.cause && claimed->id != entry_.id))
        claimed = &finding;
      // `merge` lists the findings of an operator that has moved afresh.
      if (finding.source != entry_.source) finding.passes = entry_.passes;
      if (!entry_.reason.empty() && (finding.reason.empty() || finding.cause == entry_.cause))
        finding.reason = entry_.reason;
    }
    if (claimed == nullptr) return std::nullopt;
    Finding successor = entry_for(claimed->cause == entry_.cause || own_ == nullptr ? *claimed : *own_);
    successor.severity = entry_.severity;
    // A witness that works is kept, so that another seed changes nothing in the file.
    if (own_ != nullptr) {
      successor.witness = entry_.witness;
      successor.twin = entry_.twin;
    }
    successor.passes = entry_.passes;
    return successor;
  }

  bool was_tried() const {
    return (retrial_.replay || !has_replay(entry_)) && (retrial_.looked_for || !goes_by_name(entry_));
  }

  /// Otherwise the fault has changed, or hides behind an answer that says nothing.
  bool is_mended() const { return !retrial_.replay || retrial_.replay->empty(); }

 private:
  bool is_its(const Finding& finding) const {
    if (goes_by_name(entry_)) return finding.cause == entry_.cause;
    // The witness may pass now, fail at another line, or fail only beside a stored case that expects an
    // answer, while the search finds the same id.
    const bool has_its_id = finding.id == entry_.id && finding.cause == entry_.cause;
    return has_its_id || (own_ != nullptr && same_cause(finding, *own_));
  }

  const Retrial& retrial_;
  const Finding& entry_;
  std::vector<Finding>& findings_;
  /// The entry's cause, as its witness shows it now.
  const Finding* own_ = nullptr;
};

Finding as_fixed(Finding entry) {
  entry.status = FindingStatus::fixed;
  const std::string detail = detail_of(entry.cause);
  entry.message = "no longer breaks the law" + (detail.empty() ? "" : " (" + detail + ")");
  if (entry.file.empty()) entry.file = entry.source;
  return entry;
}

}  // namespace

std::vector<const Finding*> match_baseline(const std::string& source, const std::vector<Retrial>& retrials,
                                           std::vector<Finding>& findings, Amendment& amendment) {
  std::vector<EntryMatch> matches;
  matches.reserve(retrials.size());
  for (const Retrial& retrial : retrials) matches.emplace_back(retrial, findings).add_replayed();

  std::vector<std::optional<Finding>> successors;
  successors.reserve(matches.size());
  for (EntryMatch& match : matches) successors.push_back(match.claim_findings());

  for (const Retrial& retrial : retrials) {
    for (const Finding& shown : retrial.spread)
      mark_as_spread(shown, "this case kept the law when the baseline was written", findings);
  }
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
      if (matches[i].is_mended()) fixed.push_back(as_fixed(moved));
    } else {
      amendment.replace(entry, entry_for(moved));
      untried.push_back(&entry);
    }
  }
  findings.insert(findings.end(), fixed.begin(), fixed.end());
  return untried;
}

void mark_as_spread(Finding shown, std::string why, std::vector<Finding>& findings) {
  shown.why = shown.why.empty() ? std::move(why) : why + "; " + shown.why;
  const auto holder = std::ranges::find_if(findings, [&](const Finding& it) {
    return it.status != FindingStatus::fixed && same_cause(it, shown);
  });
  if (holder == findings.end()) return findings.push_back(std::move(shown));
  if (holder->status == FindingStatus::fresh && holder->severity >= shown.severity) return;
  if (holder->cause == shown.cause) shown.id = holder->id;
  *holder = std::move(shown);
}

bool is_old(const Finding& finding, const Replay& replay, const std::vector<Finding>& searched) {
  const Law law = finding.cause.law;
  const auto has_its_law = [&](const Finding& before) { return before.cause.law == law; };
  if (!goes_by_name(finding) && replay && std::ranges::any_of(*replay, has_its_law)) return true;
  return std::ranges::any_of(searched, [&](const Finding& before) {
    // Some witnesses fail only in a search, which knows of stored cases and of what memory held.
    if (!goes_by_name(finding) && replay)
      return before.cause == finding.cause && before.witness == finding.witness &&
             before.actual == finding.actual;
    // The old signature cannot read it.
    if (!goes_by_name(finding))
      return before.cause.law == law && before.line_text == finding.line_text &&
             before.severity >= finding.severity;
    // Which name the host lacks first says nothing about the change.
    const bool is_alike = before.message == finding.message || finding.cause.aspect == Aspect::host_gap;
    return finding.cause == before.cause && is_alike &&
           (law != Law::expectation ||
            (before.actual == finding.actual && before.expected == finding.expected));
  });
}

}  // namespace infercheck::gate

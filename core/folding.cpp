#include "core/folding.h"

#include <algorithm>
#include <map>

#include "core/crash.h"
#include "core/list.h"
#include "core/remedy.h"

namespace infercheck {
namespace {

using Group = std::vector<Finding*>;
using Kind = Culprit::Kind;

/// The instances of a template are one function.
std::string function_of(const Finding& finding) {
  return finding.file + ":" + finding.function.substr(0, finding.function.find('<'));
}

bool share_a_line(const Finding& a, const Finding& b) { return a.file == b.file && a.line == b.line; }

/// Names the edit that would remove a finding; empty if that is its own. `all` are the operator's.
std::string edit_for(const Finding& finding, const Group& all) {
  const Law law = finding.cause.law;
  const auto hides = [](const Finding* it, Kind kind) {
    return is_about_unknowns(*it) && it->hidden == kind;
  };
  if (law == Law::unknown_rank || hides(&finding, Kind::rank)) {
    // Where [-2] goes wrong only at lines where -1 does too, those lines are the one thing to mend.
    const auto dim_beside = [&](const Finding* rank) {
      return std::ranges::find_if(
          all, [&](const Finding* it) { return hides(it, Kind::dim) && share_a_line(*it, *rank); });
    };
    const bool needs_guard = std::ranges::any_of(all, [&](const Finding* it) {
      return (it->cause.law == Law::unknown_rank || hides(it, Kind::rank)) && dim_beside(it) == all.end();
    });
    return needs_guard ? "unknown rank" : edit_for(**dim_beside(&finding), all);
  }
  if (hides(&finding, Kind::values)) return "non-constant";
  if (hides(&finding, Kind::dim)) {
    // A line that crashes or reads too far on a static case is mended for that one.
    const auto is_static_too = [&](const Finding* it) {
      return it->hidden == Kind::none && it->cause.law == law && share_a_line(*it, finding);
    };
    const auto beside = std::ranges::find_if(all, is_static_too);
    const bool is_unsafe = law == Law::no_crash || law == Law::in_bounds;
    return is_unsafe && beside != all.end() ? edit_for(**beside, all) : "unknown dim " + function_of(finding);
  }
  if (law == Law::no_crash) {
    const std::string& kind = finding.cause.subject;
    const bool is_access = crash::is_stray_access(kind) || kind == "null-dereference";
    return (is_access ? "access" : crash::is_overflow(kind) ? "overflow" : kind) + " " + function_of(finding);
  }
  if (law == Law::tiling_key) return "tiling key";
  if (law == Law::run_time || law == Law::tiling_agrees || law == Law::tiling_data)
    return detail_of({law, finding.cause.aspect});
  if (law == Law::declaration && finding.cause.aspect == Aspect::never_given) return "unused dtypes";
  if (law == Law::deterministic || law == Law::shared_state)
    return finding.cause.aspect == Aspect::log_level ? "" : "state";
  if (finding.cause.aspect == Aspect::failed_test) return "tests " + finding.file;
  if (law == Law::dtype || finding.cause.aspect == Aspect::wrong_dtype) return "dtype";
  if (finding.cause.aspect == Aspect::unwritten) return "unwritten";
  if (finding.cause.aspect == Aspect::rejection) return "";
  // An identity has no line of its own.
  if (law == Law::reference || law == Law::well_formed || law == Law::static_shape ||
      law == Law::negative_axis || law == Law::empty_broadcast || info(law).needs == Needs::claim)
    return "formula";
  const bool goes_by_function = law == Law::in_bounds || law == Law::range || law == Law::narrowing ||
                                law == Law::precise || law == Law::initialised || law == Law::wraparound ||
                                law == Law::logged_error || law == Law::read_only || law == Law::tiling_size;
  return goes_by_function            ? std::string(name_of(law)) + " " + function_of(finding)
         : law == Law::declared_data ? "declared data"
                                     : "";
}

/// The lesser leads. A clearly shorter witness has fewer rare settings.
auto precedence(const Finding* it) {
  return std::tuple(-static_cast<int>(it->severity), !it->is_ordinary, -static_cast<int>(it->trust),
                    it->cause.culprit.kind == Kind::several, it->witness.size() / 16,
                    info(it->cause.law).urgency, std::tie(it->file, it->line, it->id));
}

/// A part is left with no operator name.
void fold_operator(const Group& all) {
  std::map<std::string, Group> groups;
  for (Finding* finding : all) groups[edit_for(*finding, all)].push_back(finding);
  Group absurd;
  for (auto& [edit, group] : groups) {
    if (!edit.empty() &&
        !std::ranges::all_of(group, [](const Finding* it) { return needs_absurd_input(*it); }))
      continue;
    std::ranges::copy_if(std::exchange(group, {}), std::back_inserter(absurd),
                         [](const Finding* it) { return needs_absurd_input(*it); });
  }
  groups[""] = absurd;
  for (auto& [edit, group] : groups) {
    std::ranges::sort(group, {}, precedence);
    for (std::size_t part = 1; part < group.size(); ++part)
      group[0]->parts.push_back(std::exchange(*group[part], {}));
  }
}

}  // namespace

bool needs_absurd_input(const Finding& finding) {
  const Law law = finding.cause.law;
  return finding.severity == Severity::warning && !finding.is_ordinary && law != Law::unchanged &&
         (has_trait(law, kNeedsTrust) || law == Law::no_crash || law == Law::reference ||
          info(law).needs == Needs::tiling_function);
}

void fold_findings(std::vector<Finding>& findings) {
  std::map<std::tuple<std::string, std::string, FindingStatus>, Group> by_operator;
  for (Finding& finding : findings) {
    if (finding.status == FindingStatus::fixed) continue;
    finding.fix = remedy_for(finding);
    by_operator[{finding.source, finding.op, finding.status}].push_back(&finding);
  }
  for (const auto& [key, all] : by_operator) fold_operator(all);
  std::erase_if(findings, [](const Finding& finding) { return finding.op.empty(); });
}

void unfold_findings(std::vector<Finding>& findings) {
  for (Finding& finding : std::exchange(findings, {})) {
    std::vector<Finding> parts = std::exchange(finding.parts, {});
    findings.push_back(std::move(finding));
    append(findings, std::move(parts));
  }
}

}  // namespace infercheck

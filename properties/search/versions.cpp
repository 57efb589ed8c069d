#include "properties/search/versions.h"

#include "core/crash.h"
#include "core/error.h"
#include "core/text/parse.h"
#include "core/text/print.h"
#include "host/runtime/guard.h"
#include "properties/generate/plausibility.h"

namespace infercheck::properties {
namespace {

DifferenceKind kind_of_status_change(Status before, Status after) {
  if (after == Status::crashed) return DifferenceKind::newly_crashing;
  if (before == Status::crashed) return DifferenceKind::no_longer_crashing;
  return after == Status::rejected ? DifferenceKind::newly_rejected : DifferenceKind::newly_accepted;
}

DifferenceKind kind_of_shape_change(const Output& before, const Output& after) {
  if (is_malformed(before) || is_malformed(after)) return DifferenceKind::changed_shape;
  if (covers(before.shape, after.shape)) return DifferenceKind::more_precise;
  return covers(after.shape, before.shape) ? DifferenceKind::less_precise : DifferenceKind::changed_shape;
}

/// Any regrouping of a formula moves the point at which it overflows, and no tensor is that large.
bool overflows_on_absurd_sizes(const Case& twin, const Outcome& answer) {
  return answer.status == Status::crashed && crash::is_overflow(answer.reason) && magnitude(twin) > kHuge;
}

/// Whether each item is like the one in its place, and has that one's name or one that the other list lacks.
template <typename Item>
bool line_up(const std::vector<Item>& left, const std::vector<Item>& right, auto is_alike) {
  return std::ranges::equal(left, right, [&](const Item& a, const Item& b) {
    const bool is_renamed = !std::ranges::contains(right, a.name, &Item::name) &&
                            !std::ranges::contains(left, b.name, &Item::name);
    return (a.name == b.name || is_renamed) && is_alike(a, b);
  });
}

Site site_of_change(const Launch& before, const TilingOutcome& after) {
  return before.key != after.launch.key               ? after.notes.key
         : before.block_dim != after.launch.block_dim ? after.notes.block_dim
         : before.data != after.launch.data           ? after.notes.data
                                                      : after.notes.workspace;
}

Site verdict_site(const Outcome& outcome) { return outcome.accepted() ? kNoSite : outcome.site; }

}  // namespace

void find_departures(const Outcome& old_answer, const Outcome& new_answer, List<Departure>& departures) {
  departures.clear();
  // How inference differs shows on the case without tiling.
  if (old_answer.tiling.stage == TilingOutcome::Stage::not_reached ||
      new_answer.tiling.stage == TilingOutcome::Stage::not_reached)
    return;
  if (old_answer.status != new_answer.status) {
    departures.push_back({kind_of_status_change(old_answer.status, new_answer.status), std::nullopt,
                          verdict_site(old_answer), verdict_site(new_answer)});
    return;
  }
  if (!new_answer.accepted()) return;
  if (new_answer.tiling.was_called()) {
    if (old_answer.tiling.launch != new_answer.tiling.launch)
      departures.push_back({DifferenceKind::changed_tiling, std::nullopt, kNoSite,
                            site_of_change(old_answer.tiling.launch, new_answer.tiling)});
    return;
  }
  if (old_answer.outputs.size() != new_answer.outputs.size())
    departures.push_back({DifferenceKind::changed_shape});
  for (std::size_t i = 0; i < std::min(old_answer.outputs.size(), new_answer.outputs.size()); ++i) {
    const Output& before = old_answer.outputs[i];
    const Output& after = new_answer.outputs[i];
    if (before.shape != after.shape || before.excess_rank != after.excess_rank) {
      const auto add = [&](std::size_t axis) {
        const Departure departure{kind_of_shape_change(before, after), after.port,
                                  site_of(old_answer, i, axis), site_of(new_answer, i, axis)};
        if (!std::ranges::contains(departures, departure)) departures.push_back(departure);
      };
      const bool has_same_rank = before.shape.rank() == after.shape.rank();
      if (!has_same_rank || before.shape == after.shape) add(kMaxRank);
      for (std::size_t axis = 0; has_same_rank && axis < after.shape.rank(); ++axis) {
        if (before.shape[axis] != after.shape[axis]) add(axis);
      }
    } else if (before.ranges != after.ranges) {
      departures.push_back({DifferenceKind::changed_range, after.port, old_answer.writes[i].range,
                            new_answer.writes[i].range});
    }
    if (before.dtype != after.dtype) {
      departures.push_back({DifferenceKind::changed_dtype, after.port, old_answer.writes[i].dtype,
                            new_answer.writes[i].dtype});
    }
  }
}

bool have_same_layout(const Signature& left, const Signature& right) {
  const auto same_port = [](const Port& a, const Port& b) { return a.presence == b.presence; };
  const auto same_attribute = [](const AttributeSpec& a, const AttributeSpec& b) {
    return a.type == b.type && a.default_value == b.default_value;
  };
  return line_up(left.inputs, right.inputs, same_port) && line_up(left.outputs, right.outputs, same_port) &&
         line_up(left.attributes, right.attributes, same_attribute);
}

std::optional<Case> carry_by_name(const Case& c, const Signature& from, const Signature& to) {
  try {
    return parse_case(to_text(from, c), to).call;
  } catch (const TextError&) {
    return std::nullopt;
  }
}

VersionPair::VersionPair(const Target& before, const Target& after)
    : old_version(before),
      new_version(after),
      same_layout_(have_same_layout(before.subject.signature(), after.subject.signature())),
      lead_(&after) {}

std::optional<Case> VersionPair::carry(const Case& c, const Target& from) const {
  const Target& to = &from == &old_version ? new_version : old_version;
  return same_layout_ ? c : carry_by_name(c, from.subject.signature(), to.subject.signature());
}

bool VersionPair::ask_other(const Case& twin, const Case& c, const host::RunOptions& options) {
  const Target& other = lead_ == &old_version ? new_version : old_version;
  departures.clear();
  const std::optional<Case> carried = same_layout_ ? std::nullopt : carry(c, *lead_);
  if (!same_layout_ && !carried) return false;
  other.subject.run(carried ? *carried : c, options, answer_of(other));
  if (!overflows_on_absurd_sizes(twin, old_answer) && !overflows_on_absurd_sizes(twin, new_answer))
    find_departures(old_answer, new_answer, departures);
  return true;
}

bool VersionPair::compare(const Trial& trial) {
  lead_ = &trial.domain == &old_version.domain ? &old_version : &new_version;
  answer_of(*lead_) = trial.current_answer();
  return !host::guard_needs_restart() &&
         ask_other(*trial.twin, trial.current_case(), {.call = {.dtypes = trial.ran_dtypes()}});
}

bool VersionPair::compare(const Sample& sample, const host::RunOptions& options) {
  hide(sample.twin, sample.hiding, variant);
  lead_->subject.run(variant, options, answer_of(*lead_));
  return ask_other(sample.twin, variant, options);
}

}  // namespace infercheck::properties

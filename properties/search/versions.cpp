#include "properties/search/versions.h"

#include "core/error.h"
#include "core/text/parse.h"
#include "core/text/print.h"

namespace infercheck::properties {
namespace {

using Kind = DifferenceKind;

Kind kind_of_status_change(Status before, Status after) {
  if (after == Status::crashed) return Kind::newly_crashing;
  if (before == Status::crashed) return Kind::no_longer_crashing;
  return after == Status::rejected ? Kind::newly_rejected : Kind::newly_accepted;
}

Kind kind_of_shape_change(const Output& before, const Output& after) {
  if (is_malformed(before) || is_malformed(after)) return Kind::changed_shape;
  if (covers(before.shape, after.shape)) return Kind::more_precise;
  return covers(after.shape, before.shape) ? Kind::less_precise : Kind::changed_shape;
}

/// kMaxRank if the ranks differ.
std::size_t first_changed_axis(const Shape& before, const Shape& after) {
  if (before.rank() != after.rank() || before == after) return kMaxRank;
  return std::mismatch(before.begin(), before.end(), after.begin()).first - before.begin();
}

Site verdict_site(const Outcome& outcome) { return outcome.accepted() ? kNoSite : outcome.site; }

}  // namespace

void find_departures(const Outcome& old_answer, const Outcome& new_answer, List<Departure>& departures) {
  departures.clear();
  if (old_answer.status != new_answer.status) {
    departures.push_back({kind_of_status_change(old_answer.status, new_answer.status), std::nullopt,
                          verdict_site(old_answer), verdict_site(new_answer)});
    return;
  }
  if (!new_answer.accepted()) return;
  if (old_answer.outputs.size() != new_answer.outputs.size()) departures.push_back({Kind::changed_shape});
  for (std::size_t i = 0; i < std::min(old_answer.outputs.size(), new_answer.outputs.size()); ++i) {
    const Output& before = old_answer.outputs[i];
    const Output& after = new_answer.outputs[i];
    if (before.shape != after.shape || before.excess_rank != after.excess_rank) {
      const std::size_t axis = first_changed_axis(before.shape, after.shape);
      departures.push_back({kind_of_shape_change(before, after), after.port, site_of(old_answer, i, axis),
                            site_of(new_answer, i, axis)});
    } else if (before.ranges != after.ranges) {
      departures.push_back(
          {Kind::changed_range, after.port, old_answer.writes[i].range, new_answer.writes[i].range});
    }
    if (before.dtype != after.dtype) {
      departures.push_back(
          {Kind::changed_dtype, after.port, old_answer.writes[i].dtype, new_answer.writes[i].dtype});
    }
  }
}

bool have_same_layout(const Signature& left, const Signature& right) {
  const auto same_port = [](const Port& a, const Port& b) {
    return a.name == b.name && a.presence == b.presence;
  };
  const auto same_attribute = [](const AttributeSpec& a, const AttributeSpec& b) {
    return a.name == b.name && a.type == b.type && a.default_value == b.default_value;
  };
  return std::ranges::equal(left.inputs, right.inputs, same_port) &&
         std::ranges::equal(left.outputs, right.outputs, same_port) &&
         std::ranges::equal(left.attributes, right.attributes, same_attribute);
}

std::optional<Case> carry_by_name(const Case& c, const Signature& from, const Signature& to) {
  try {
    return parse_case(to_text(from, c), to).call;
  } catch (const TextError&) {
    return std::nullopt;
  }
}

}  // namespace infercheck::properties

#include "tool/worker/kept_state.h"

#include <cstdio>
#include <ranges>

#include "core/text/print.h"
#include "core/text/spelling.h"
#include "host/runtime/call_limits.h"
#include "host/runtime/guard.h"
#include "properties/generate/fields.h"
#include "properties/generate/plausibility.h"
#include "properties/laws/report.h"
#include "tool/worker/isolation.h"
#include "tool/worker/statics.h"

namespace infercheck::worker {
namespace {

using properties::Counterexample;
using Calls = std::vector<const Case*>;

constexpr std::size_t kMostNeighbours = 512;
/// For state that counts calls.
constexpr std::uint16_t kManyRuns = 1024;

/// What a child saw.
struct CallLog {
  bool is_complete;
  /// Some variable changed, if only once.
  bool has_state;
  /// A hash for each call; 0 for a crash, which may depend on what memory held.
  std::array<std::size_t, kMostNeighbours + 1> answers;
  std::array<char, 1024> last_answer;
  /// One to a line.
  std::array<char, 1024> written_variables;
};

/// Null if the child did not get through them. The log lasts until the next call.
const CallLog* run_in_fresh_process(const properties::Target& target, const Calls& calls,
                                    bool watches = false) {
  static auto& log = make_shared_with_children<CallLog>();
  log.is_complete = log.has_state = false;
  run_isolated(target.subject, [&] {
    StaticStorage statics(watches ? reinterpret_cast<const void*>(target.subject.functions().shape)
                                  : nullptr);
    std::string written;
    Outcome outcome;
    for (std::size_t i = 0; i < calls.size(); ++i) {
      if (host::guard_needs_restart()) return;
      target.subject.run(*calls[i], {}, outcome);
      // The first run of a line may initialise a static, which C++ makes safe.
      const bool counts = outcome.accepted() && !host::last_trace().has_new_edge && !host::call_took_lock();
      for (const std::string& name : statics.take_changes()) {
        log.has_state = true;
        if (counts && !std::ranges::contains(split(written, "\n"), name)) written.append(name) += '\n';
      }
      const std::string text = outcome.accepted() ? to_text(outcome) : "reject";
      const bool is_tiled = outcome.accepted() && outcome.tiling.was_called();
      if (is_tiled) outcome.tiling.launch.data = outcome.tiling.launch.steady_data();
      log.answers[i] = outcome.status == Status::crashed
                           ? 0
                           : std::hash<std::string>()(is_tiled ? to_text(outcome) : text);
      std::snprintf(log.last_answer.data(), log.last_answer.size(), "%s", text.c_str());
    }
    std::snprintf(log.written_variables.data(), log.written_variables.size(), "%s", written.c_str());
    log.is_complete = true;
  });
  return log.is_complete ? &log : nullptr;
}

struct Answer {
  std::size_t hash;
  std::string text;

  bool operator==(const Answer& other) const { return hash == other.hash; }
};

std::optional<Answer> answer_after(const properties::Target& target, Calls before, const Case& c) {
  before.push_back(&c);
  const CallLog* log = run_in_fresh_process(target, before);
  if (log == nullptr || log->answers[before.size() - 1] == 0) return std::nullopt;
  return Answer{log->answers[before.size() - 1], log->last_answer.data()};
}

/// `before` ends with the call that is shown.
std::optional<Counterexample> show_dependence(const properties::Target& target, const Calls& before,
                                              const Case& c) {
  const std::optional<Answer> alone = answer_after(target, {}, c);
  const std::optional<Answer> after = answer_after(target, before, c);
  if (!alone || !after || alone == after) return std::nullopt;
  Counterexample found = properties::to_counterexample(
      target,
      {.cause = {Law::deterministic, Aspect::earlier_calls},
       .trust = Trust::plausible,
       .implausibility = before.size() == 1 ? -properties::kRare : 0,
       .explanation = {properties::kDependsOnEarlierCalls,
                       {alone->text + " as in a fresh process, whether or not the twin" +
                        (before.size() == 1 ? "" : " and other calls") + " ran first"},
                       c,
                       *before.back()}},
      Outcome());
  found.finding.actual = after->text;
  return found;
}

/// Finds the first of the calls that makes a difference to the case.
std::optional<Counterexample> blame_earlier_call(const properties::Target& target, Calls before,
                                                 const Case& c) {
  const std::optional<Answer> alone = answer_after(target, {}, c);
  const auto counts = std::views::iota(std::size_t{1}, before.size() + 1);
  const auto enough = std::ranges::partition_point(counts, [&](std::size_t count) {
    return answer_after(target, {before.begin(), before.begin() + count}, c) == alone;
  });
  if (enough == counts.end()) return std::nullopt;
  before.resize(*enough);
  Case repeated = c;
  repeated.runs = kManyRuns;
  for (const Calls& calls : {Calls{before.back()}, Calls{&repeated}, before}) {
    if (auto found = show_dependence(target, calls, c)) return found;
  }
  return std::nullopt;
}

/// However a cache is keyed, two cases that differ in one thing may share its key.
std::vector<Case> with_neighbours(const Signature& signature, const std::vector<Case>& accepted) {
  std::vector<Case> cases;
  List<properties::Field> fields;
  for (const Case& c : accepted) {
    const std::size_t limit = cases.size() + kMostNeighbours / accepted.size();
    const auto add = [&](const auto& change) {
      if (cases.size() >= limit) return;
      change(cases.emplace_back(c));
    };
    add([](Case&) {});
    add(properties::double_dims);
    properties::list_fields(signature, c, fields);
    for (const properties::Field& field : fields) {
      const auto set = [&](Case& other, const properties::Field& which, std::int64_t value) {
        properties::set_field(signature, other, which, value);
      };
      if (field.kind == properties::Field::Kind::dtype && field.instance == 0) {
        const DTypeSet declared = signature.inputs[field.port].dtypes;
        for (std::size_t i = 0; i < std::min<std::size_t>(declared.size(), 2); ++i)
          add([&](Case& other) {
            set(other, field, static_cast<std::int64_t>(declared[i]));
            properties::settle(signature, other);
          });
      }
      if (!field.is_number() || field.value > INT32_MAX || field.value < INT32_MIN) continue;
      add([&](Case& other) {
        set(other, field,
            field.value == 1 && field.kind == properties::Field::Kind::attribute ? 0 : field.value + 1);
        properties::settle(signature, other);
      });
      add([&](Case& other) {
        for (const properties::Field& it : fields) {
          if (it.kind == field.kind && it.value == field.value) set(other, it, 2 * field.value);
        }
        properties::settle(signature, other);
      });
    }
    properties::for_each_hiding(c, [&](const properties::Hiding& hiding) {
      add([&](Case& other) { properties::hide(c, hiding, other); });
    });
  }
  return cases;
}

Counterexample describe_write(const properties::Target& target, const std::string& variable) {
  return {{{.op = target.domain.signature.op,
            .cause = {.law = Law::shared_state, .subject = variable},
            .trust = Trust::plausible,
            .message = "ordinary calls write the static variable " + variable + " without a lock"}}};
}

}  // namespace

std::optional<Counterexample> compare_call_orders(const properties::Target& target, const Case& one,
                                                  const Case& other) {
  return show_dependence(target, {&other}, one).or_else([&] {
    return show_dependence(target, {&one}, other);
  });
}

std::vector<Counterexample> find_kept_state(const properties::Target& target,
                                            const std::vector<Case>& accepted) {
  std::vector<Counterexample> found;
  const std::vector<Case> cases = with_neighbours(target.domain.signature, accepted);
  const auto forwards =
      cases | std::views::transform([](const Case& c) { return &c; }) | std::ranges::to<Calls>();
  const CallLog* log = cases.empty() ? nullptr : run_in_fresh_process(target, forwards, true);
  if (log == nullptr) return found;
  const CallLog first = *log;
  for (const std::string& variable : split(first.written_variables.data(), "\n")) {
    if (!variable.empty() && !target.domain.tiles()) found.push_back(describe_write(target, variable));
  }

  Case repeated = cases[0];
  repeated.runs = kManyRuns;
  Calls worn = forwards;
  worn.insert(worn.begin(), &repeated);
  std::vector<Calls> orders{Calls(forwards.rbegin(), forwards.rend()), worn};
  // What is set once shows only if another call comes first.
  for (std::size_t lead = 1; first.has_state && lead < cases.size(); lead += 1 + lead / 4)
    orders.push_back({&cases[lead], &cases[0]});
  for (const Calls& order : orders) {
    log = run_in_fresh_process(target, order);
    // The earliest cases are the most ordinary.
    std::optional<std::pair<std::size_t, std::size_t>> index_and_place;
    for (std::size_t place = 0; log != nullptr && place < order.size(); ++place) {
      if (order[place] == &repeated) continue;
      const std::pair<std::size_t, std::size_t> here(order[place] - cases.data(), place);
      const std::size_t before = first.answers[here.first];
      if (log->answers[place] != before && log->answers[place] != 0 && before != 0)
        index_and_place = std::min(index_and_place.value_or(here), here);
    }
    if (!index_and_place) continue;
    const auto [index, place] = *index_and_place;
    auto dependence = blame_earlier_call(target, {forwards.begin(), forwards.begin() + index}, cases[index]);
    if (!dependence)
      dependence = blame_earlier_call(target, {order.begin(), order.begin() + place}, cases[index]);
    if (dependence) found.push_back(*dependence);
    break;
  }
  return found;
}

}  // namespace infercheck::worker

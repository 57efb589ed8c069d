#include <fmt/core.h>
#include <chrono>
#include <map>
#include <set>

#include "core/codec.h"
#include "core/text/print.h"
#include "fuzz/harness.h"
#include "host/runtime/block_coverage.h"
#include "host/runtime/guard.h"
#include "properties/generate/fields.h"
#include "properties/generate/plausibility.h"
#include "properties/search/recorder.h"
#include "tool/snippets/gtest_case.h"
#include "tool/worker/channel.h"
#include "tool/worker/deaths.h"
#include "tool/worker/declarations.h"
#include "tool/worker/kept_state.h"
#include "tool/worker/refusals.h"
#include "tool/worker/tasks.h"

// The tasks `check` and `fuzz` for one operator. A child process runs the stored cases and then the Explorer,
// and for `fuzz` hands over to libFuzzer. Findings are sent as they are made. If the child dies, the parent
// reports that and starts another, which goes on from the state that the two share.
namespace infercheck::worker {
namespace {

using Clock = std::chrono::steady_clock;
using properties::Evidence;
using properties::Explorer;

struct EncodedCase {
  std::size_t size;
  std::array<std::uint8_t, fuzz::Harness::kMaxInput> bytes;
};

/// What outlives the child that is searching. It starts as zeros.
struct SearchState {
  properties::Tally tally;
  /// The tally when libFuzzer first started, since only its executions are reported.
  std::uint64_t cases_before_fuzzing;
  std::uint64_t accepted_before_fuzzing;
  /// The stored cases, then the seeds.
  Backlog starts;
  bool opened;
  std::uint32_t edges_covered;
  /// Accepted cases, the most ordinary first.
  std::array<EncodedCase, 8> samples;
};

class Search {
 public:
  explicit Search(Loaded& loaded)
      : loaded_(loaded),
        job_(loaded.job()),
        target_(loaded.target()),
        deadline_(Clock::now() +
                  std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(job_.seconds))) {
    for (std::size_t index = 0; index < job_.cases.size(); ++index) {
      std::optional<StoredCase> stored = loaded.read_case(index);
      if (!stored) continue;
      if (expects_answer(*stored)) loaded.learn_words(stored->parsed.call);
      stored_.push_back(index);
      if (job_.cases[index].only_advises()) rows_.emplace(index, std::move(*stored));
    }
  }

  OperatorSummary run() {
    if (job_.is_only_tiled && !job_.tiles) {
      OperatorSummary summary = count({});
      summary.remarks.emplace_back("it has no infer function, so only its tiling is checked");
      return summary;
    }
    state_.starts.size = stored_.size() + job_.seeds.size();
    const bool complete = run_with_restarts(
        target_.subject, [&](int restarts) { search_in_child(mix(job_.seed, restarts)); },
        [&](const Death& death) { report_death(death); }, state_.starts);
    std::vector<Case> samples = read_samples();
    if (job_.tiles)
      std::erase_if(samples, [&](const Case& c) {
        return properties::implausibility(target_.domain, c) >= properties::kRare;
      });
    if (!host::was_slow()) {
      for (const properties::Counterexample& found : find_kept_state(target_, samples))
        send(in_library(found));
    }
    if (job_.tiles) return summarise_tiling(samples, complete);
    run_isolated(target_.subject, [&] {
      for (const Finding& finding : check_declarations(target_, state_.tally)) send(TracedFinding{finding});
    });
    return summarise(samples, complete);
  }

 private:
  static bool expects_answer(const StoredCase& stored) {
    return stored.parsed.expectation && !stored.parsed.expectation->reject;
  }

  void report(properties::Counterexample found) const {
    found.finding.test =
        to_gtest(loaded_.signature(), found.finding, found.witness, found.actual, found.expected);
    send(in_library(found));
  }

  void report_death(const Death& death) {
    // Damage that an earlier call did shows at any place, and not in a fresh process.
    const bool is_new = known_deaths_.emplace(death.kind, death.stack).second;
    if (!death.c || (is_new && !death.is_costly && !recurs(target_.subject, death))) {
      report_unchecked(
          Aspect::died_between_calls, "",
          "the search died (" + death.kind +
              ") with no case to blame, so some call may have overwritten memory that is not its own");
    } else if (is_new) {
      report(explain_death(target_, death));
      report(explain_death(target_, shrink_death(target_, death)));
    }
  }

  void send_seed(const Case& c) const { send(protocol::Seed{to_text(loaded_.signature(), c)}); }

  void start_from_known_cases(Explorer& explorer) {
    Outcome outcome;
    while (state_.starts.next < state_.starts.size && !host::guard_needs_restart()) {
      const std::size_t index = state_.starts.next++;
      if (index < stored_.size()) {
        const auto row = rows_.find(stored_[index]);
        const std::optional<StoredCase> stored =
            row == rows_.end() ? loaded_.read_case(stored_[index]) : row->second;
        if (!stored) continue;
        if (const auto missed = run_against_expectation(loaded_, *stored, outcome)) report(*missed);
        for (const properties::Counterexample& found : replay_saved(loaded_, *stored)) report(found);
        explorer.start_from(stored->parsed.call, stored->twin,
                            expects_answer(*stored) ? Evidence::valid : Evidence::none);
      } else if (const std::optional<Case> seed = loaded_.try_to_read(job_.seeds[index - stored_.size()])) {
        explorer.start_from(*seed, std::nullopt, Evidence::none);
      }
    }
  }

  void search_in_child(std::uint64_t seed) {
    properties::Recorder recorder(target_,
                                  [this](const properties::Counterexample& found) { report(found); });
    Explorer explorer(target_, seed, state_.tally, &recorder);
    start_from_known_cases(explorer);
    if (state_.starts.next < state_.starts.size) return;
    const std::uint64_t stored_cases = state_.opened ? 0 : state_.tally.cases;
    explorer.run({stored_cases + job_.budget, stored_cases + job_.most_cases,
                  !std::exchange(state_.opened, true), most_work(job_)});
    publish(explorer);
    if (job_.tiles && job_.task == protocol::Task::check) find_tiled_witnesses(explorer, seed);
    if (job_.task == protocol::Task::fuzz && !host::guard_needs_restart()) fuzz_from(explorer, seed);
  }

  /// Holds inference to its laws on calls that tiling accepts, which make better witnesses than any other.
  void find_tiled_witnesses(const Explorer& explorer, std::uint64_t seed) {
    constexpr std::size_t kMostCases = 48;
    properties::Recorder recorder(target_, [this](const properties::Counterexample& found) {
      if (found.finding.tiling_accepts) report(found);
    });
    Random random(seed);
    properties::Tally tally{};
    properties::Examiner examiner(target_, random, tally, &recorder);
    const auto examine = [&](Case c, Evidence evidence) {
      if (tally.cases >= kMostCases || host::guard_needs_restart() ||
          properties::implausibility(target_.domain, c) >= properties::kRare)
        return;
      c.tiler = Tiler::none;
      c.deterministic = false;
      examiner.examine(properties::at_compile_time(std::move(c)), evidence);
    };
    for (const auto& [index, row] : rows_) {
      if (expects_answer(row) && tally.cases < kMostCases / 2) examine(row.parsed.call, Evidence::valid);
    }
    for (const properties::CasePool::Entry& entry : explorer.accepted().entries())
      examine(entry.c, Evidence::none);
  }

  [[noreturn]] void fuzz_from(Explorer& explorer, std::uint64_t seed) {
    constexpr std::uint64_t kExecutionsPerLook = 256;
    for (const Case& c : explorer.kept_cases()) send_seed(c);
    if (state_.cases_before_fuzzing == 0) {
      state_.cases_before_fuzzing = state_.tally.cases;
      state_.accepted_before_fuzzing = state_.tally.accepted;
    }
    fuzz::Harness harness(target_, explorer, seed);
    std::uint64_t executions = 0;
    fuzz::run_libfuzzer(harness, seed, [&](bool novel) {
      if (novel) {
        send_seed(harness.last_case());
        count_edges();
        if (state_.samples[0].size == 0 && explorer.examiner().answer().accepted())
          keep_sample(0, harness.last_case());
      }
      const bool is_due = ++executions % kExecutionsPerLook == 0 && Clock::now() >= deadline_;
      if (!is_due && !host::guard_needs_restart()) return;
      send_coverage();
      finish_child();
    });
  }

  void keep_sample(std::size_t slot, const Case& c) {
    state_.samples[slot].size = encode(c, state_.samples[slot].bytes);
  }

  void count_edges() {
    std::uint32_t covered = 0;
    for (std::uint32_t edge = 1; edge <= host::edge_count(); ++edge)
      covered += host::edge_ever_ran(edge) ? 1 : 0;
    state_.edges_covered = std::max(state_.edges_covered, covered);
  }

  void send_coverage() const {
    if (!job_.coverage) return;
    const host::BlockCoverage blocks = host::block_coverage();
    send(protocol::Coverage{offsets_in_library(blocks.ran), offsets_in_library(blocks.never_ran)});
  }

  void publish(const Explorer& explorer) {
    count_edges();
    send_coverage();
    if (!explorer.example()) return;
    keep_sample(0, *explorer.example());
    const auto& accepted = explorer.accepted().entries();
    for (std::size_t slot = 1; slot < state_.samples.size() && !accepted.empty(); ++slot) {
      keep_sample(slot, accepted[(accepted.size() - 1) * slot / (state_.samples.size() - 1)].c);
    }
  }

  std::vector<Case> read_samples() const {
    std::vector<Case> samples;
    Case c;
    for (const EncodedCase& sample : state_.samples) {
      if (decode({sample.bytes.data(), sample.size}, loaded_.signature(), c)) samples.push_back(c);
    }
    return samples;
  }

  void report_unchecked(Aspect aspect, const std::string& subject, const std::string& message) const {
    if (!told_to_stop())
      send(TracedFinding{{.op = job_.op,
                          .cause = {Law::checked, aspect, subject},
                          .severity = job_.tiles ? Severity::warning : Severity::error,
                          .message = message}});
  }

  void report_refusals() const {
    const std::string message =
        job_.tiles ? "its tiling accepts none of the generated cases, so only its refusals are checked"
                   : "accepts none of the generated cases, so its answers are unchecked";
    const Aspect aspect = job_.tiles ? Aspect::never_tiled : Aspect::nothing_accepted;
    bool& is_sent = make_shared_with_children<bool>();
    if (job_.budget > 0 && !told_to_stop()) {
      run_isolated(target_.subject, [&] {
        TracedFinding found = explain_refusals(target_, job_.seed);
        found.finding.message.insert(0, message + (found.finding.message.empty() ? "" : "; "));
        found.finding.cause.aspect = aspect;
        if (job_.tiles) found.finding.severity = Severity::warning;
        send(in_library(found));
        is_sent = true;
      });
    }
    if (!is_sent) report_unchecked(aspect, "", message);
  }

  OperatorSummary count(const std::vector<Case>& samples) const {
    const properties::Tally& tally = state_.tally;
    return {.op = job_.op,
            .signature = to_text(loaded_.signature()),
            .model = target_.model != nullptr,
            .cases = tally.cases - state_.cases_before_fuzzing,
            .accepted = tally.accepted - state_.accepted_before_fuzzing,
            .example = samples.empty() ? "" : to_text(loaded_.signature(), samples[0]),
            .edges = host::edge_count(),
            .edges_covered = state_.edges_covered};
  }

  OperatorSummary summarise_tiling(const std::vector<Case>& samples, bool complete) const {
    OperatorSummary summary = count(samples);
    summary.tiling.chips = target_.domain.tiled_chips;
    if (!complete && !told_to_stop())
      summary.remarks.emplace_back(
          "the search of its tiling ended early, as calls were slow or kept ending its process");
    if (state_.tally.accepted == 0) report_refusals();
    return summary;
  }

  OperatorSummary summarise(const std::vector<Case>& samples, bool complete) const {
    const properties::Tally& tally = state_.tally;
    OperatorSummary summary = count(samples);
    if (!loaded_.model_mismatch().empty()) summary.remarks.push_back("no model: " + loaded_.model_mismatch());
    if (!target_.subject.functions().infers_shapes())
      summary.remarks.emplace_back("it has no shape function, so only its dtypes are checked");
    if (target_.has_legacy_function)
      summary.remarks.emplace_back(
          "at compile time the engine prefers its INFER_FUNC_REG function, which is not checked");
    if (!complete && host::was_slow()) {
      report_unchecked(
          Aspect::slow, "",
          fmt::format("takes over {:.0f} microseconds a call on average, so its search was cut short",
                      host::kSlowCallSeconds * 1e6));
    } else if (!complete && !told_to_stop()) {
      summary.remarks.emplace_back("the search ended early, as crashes kept ending its process");
    }
    if (tally.accepted == 0) report_refusals();
    if (target_.model == nullptr) return summary;
    for (const reference::Constraint& constraint : target_.model->constraints()) {
      const std::size_t i = summary.constraints.size();
      summary.constraints.push_back({constraint.label, constraint.statement, constraint.semantic,
                                     tally.constraints_met[i], tally.constraints_broken[i]});
      if (tally.constraints_met[i] + tally.constraints_broken[i] > 0) continue;
      report_unchecked(
          Aspect::unreached, constraint.label,
          "no case reached constraint " + constraint.label + " of the model: " + constraint.statement);
    }
    return summary;
  }

  const Loaded& loaded_;
  const protocol::Job& job_;
  const properties::Target& target_;
  const Clock::time_point deadline_;
  /// The readable cases of the job. Each is parsed again when it is run, as a million would fill the memory.
  std::vector<std::size_t> stored_;
  /// Those from tables and tests, which are few, and whose reading runs the function.
  std::map<std::size_t, StoredCase> rows_;
  std::set<std::pair<std::string, std::vector<std::uintptr_t>>> known_deaths_;
  SearchState& state_ = make_shared_with_children<SearchState>();
};

}  // namespace

OperatorSummary search(Loaded& loaded) { return Search(loaded).run(); }

}  // namespace infercheck::worker

#include <chrono>
#include <map>
#include <set>

#include "core/codec.h"
#include "core/text/gtest_case.h"
#include "core/text/print.h"
#include "fuzz/harness.h"
#include "host/runtime/blocks.h"
#include "host/runtime/guard.h"
#include "tool/worker/channel.h"
#include "tool/worker/deaths.h"
#include "tool/worker/tasks.h"

namespace infercheck::worker {
namespace {

using Clock = std::chrono::steady_clock;
using properties::Explorer;
using protocol::Event;

constexpr int kMaxRestarts = 24;
constexpr int kMaxWornOut = 2;

struct EncodedCase {
  std::size_t size;
  std::array<std::uint8_t, fuzz::Harness::kMaxInput> bytes;
};

/// What outlives the child that is searching. It starts as zeros.
struct Progress {
  properties::Tally tally;
  /// The tally when libFuzzer first started, since only its executions are reported.
  std::uint64_t cases_before_fuzzing;
  std::uint64_t accepted_before_fuzzing;
  /// Into the stored cases, then the seeds.
  std::size_t next_start;
  bool opened;
  bool complete;
  std::uint32_t edges_covered;
  /// Accepted cases, the most ordinary first.
  std::array<EncodedCase, 4> samples;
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
      if (vouches(*stored)) loaded.learn_words(stored->parsed.call);
      stored_.push_back(index);
      if (!job_.cases[index].cells.empty()) rows_.emplace(index, std::move(*stored));
    }
  }

  OperatorSummary run() {
    std::set<std::pair<std::string, std::vector<std::uintptr_t>>> known_deaths;
    int restarts = 0;
    int worn_out = 0;
    while (!progress_.complete && !told_to_stop() && restarts <= kMaxRestarts && worn_out < kMaxWornOut) {
      const std::size_t starts_before = progress_.next_start;
      const std::optional<Death> death =
          run_isolated(target_.subject, [&] { search_in_child(mix(job_.seed, restarts)); });
      if (death && !death->c) {
        report_unchecked("died between calls",
                         "the search died between calls (" + death->kind +
                             "), so some call may have overwritten memory that is not its own");
      } else if (death && known_deaths.emplace(death->kind, death->stack).second) {
        report(evidence_of(loaded_.signature(), *death));
        report(evidence_of(loaded_.signature(), shrink_death(target_, *death)));
      }
      worn_out += !death ? 1 : death->is_costly ? kMaxWornOut : 0;
      // Every stored case is run, however many are fatal.
      restarts += progress_.next_start > starts_before && !progress_.opened ? 0 : 1;
    }
    const std::vector<Case> samples = read_samples();
    if (const auto evidence = compare_call_orders(target_, samples)) report(*evidence);
    return summarise(samples);
  }

 private:
  static bool vouches(const StoredCase& stored) {
    return stored.parsed.expectation && !stored.parsed.expectation->reject;
  }

  void report(properties::Evidence evidence) const {
    if (!evidence.finding.witness.empty())
      evidence.finding.test = to_gtest(loaded_.signature(), evidence.finding);
    send_finding(evidence);
  }

  void send_seed(const Case& c) const {
    send({.kind = Event::Kind::seed, .text = to_text(loaded_.signature(), c)});
  }

  void start_from_known_cases(Explorer& explorer) {
    Outcome outcome;
    while (progress_.next_start < stored_.size() + job_.seeds.size() && !host::guard_is_worn_out()) {
      const std::size_t index = progress_.next_start++;
      if (index < stored_.size()) {
        const auto row = rows_.find(stored_[index]);
        const std::optional<StoredCase> stored =
            row == rows_.end() ? loaded_.read_case(stored_[index]) : row->second;
        if (!stored) continue;
        if (const auto evidence = run_against_expectation(loaded_, *stored, outcome)) report(*evidence);
        explorer.start_from(stored->parsed.call, stored->twin, vouches(*stored));
      } else if (const std::optional<Case> seed = loaded_.try_to_read(job_.seeds[index - stored_.size()])) {
        explorer.start_from(*seed, std::nullopt, false);
      }
    }
  }

  void search_in_child(std::uint64_t seed) {
    Explorer explorer(target_, seed, progress_.tally,
                      [this](const properties::Evidence& evidence) { report(evidence); });
    start_from_known_cases(explorer);
    const std::uint64_t stored_cases = progress_.opened ? 0 : progress_.tally.cases;
    explorer.run(
        {stored_cases + job_.budget, stored_cases + job_.most_cases, !std::exchange(progress_.opened, true)});
    publish(explorer);
    if (job_.task == protocol::Task::fuzz && !host::guard_is_worn_out()) fuzz_from(explorer, seed);
    progress_.complete = !host::guard_is_worn_out();
  }

  [[noreturn]] void fuzz_from(Explorer& explorer, std::uint64_t seed) {
    constexpr std::uint64_t kExecutionsPerLook = 256;
    for (const Case& c : explorer.kept_cases()) send_seed(c);
    if (progress_.cases_before_fuzzing == 0) {
      progress_.cases_before_fuzzing = progress_.tally.cases;
      progress_.accepted_before_fuzzing = progress_.tally.accepted;
    }
    fuzz::Harness harness(target_, explorer, seed);
    std::uint64_t executions = 0;
    fuzz::run_libfuzzer(harness, seed, [&](bool novel) {
      if (novel) {
        send_seed(harness.last_case());
        count_edges();
        if (progress_.samples[0].size == 0 && explorer.examiner().answer().accepted())
          keep_sample(0, harness.last_case());
      }
      if (++executions % kExecutionsPerLook == 0) progress_.complete = Clock::now() >= deadline_;
      if (!progress_.complete && !host::guard_is_worn_out()) return;
      send_coverage();
      finish_child();
    });
  }

  void keep_sample(std::size_t slot, const Case& c) {
    progress_.samples[slot].size = encode(c, progress_.samples[slot].bytes);
  }

  void count_edges() {
    std::uint32_t covered = 0;
    for (std::uint32_t edge = 1; edge <= host::edge_count(); ++edge)
      covered += host::edge_ever_ran(edge) ? 1 : 0;
    progress_.edges_covered = std::max(progress_.edges_covered, covered);
  }

  void send_coverage() const {
    if (!job_.coverage) return;
    const host::BlockCoverage blocks = host::block_coverage();
    send({.kind = Event::Kind::coverage, .index = 0, .stack = offsets_in_library(blocks.ran)});
    send({.kind = Event::Kind::coverage, .index = 1, .stack = offsets_in_library(blocks.never_ran)});
  }

  void publish(const Explorer& explorer) {
    count_edges();
    send_coverage();
    if (!explorer.example()) return;
    keep_sample(0, *explorer.example());
    const auto& accepted = explorer.accepted();
    for (std::size_t slot = 1; slot < progress_.samples.size() && !accepted.empty(); ++slot) {
      keep_sample(slot, accepted[(accepted.size() - 1) * slot / (progress_.samples.size() - 1)].c);
    }
  }

  std::vector<Case> read_samples() const {
    std::vector<Case> samples;
    Case c;
    for (const EncodedCase& sample : progress_.samples) {
      if (decode({sample.bytes.data(), sample.size}, loaded_.signature(), c)) samples.push_back(c);
    }
    return samples;
  }

  void report_unchecked(const std::string& detail, const std::string& message) const {
    if (!told_to_stop())
      report({.finding = {.op = job_.op, .law = Law::checked, .detail = detail, .message = message}});
  }

  OperatorSummary summarise(const std::vector<Case>& samples) const {
    const properties::Tally& tally = progress_.tally;
    OperatorSummary summary{.op = job_.op,
                            .signature = to_text(loaded_.signature()),
                            .model = target_.model != nullptr,
                            .cases = tally.cases - progress_.cases_before_fuzzing,
                            .accepted = tally.accepted - progress_.accepted_before_fuzzing,
                            .example = samples.empty() ? "" : to_text(loaded_.signature(), samples[0]),
                            .edges = host::edge_count(),
                            .edges_covered = progress_.edges_covered};
    if (!loaded_.model_mismatch().empty()) summary.remarks.push_back("no model: " + loaded_.model_mismatch());
    if (!progress_.complete && !told_to_stop())
      summary.remarks.emplace_back("the search ended early, as crashes kept ending its process");
    if (tally.accepted == 0) {
      report_unchecked("nothing accepted",
                       "accepts none of the generated cases, so its answers are unchecked; put a valid case "
                       "in a .cases file beside it");
    }
    if (target_.model == nullptr) return summary;
    for (const reference::Constraint& constraint : target_.model->constraints()) {
      const std::size_t i = summary.constraints.size();
      summary.constraints.push_back({constraint.label, constraint.statement, constraint.semantic,
                                     tally.constraints_met[i], tally.constraints_broken[i]});
      if (tally.constraints_met[i] + tally.constraints_broken[i] > 0) continue;
      report_unchecked("unreached " + constraint.label, "no case reached constraint " + constraint.label +
                                                            " of the model: " + constraint.statement);
    }
    return summary;
  }

  const Loaded& loaded_;
  const protocol::Job& job_;
  const properties::Target& target_;
  const Clock::time_point deadline_;
  /// The readable cases of the job. Each is parsed again when it is run, as a million would fill the memory.
  std::vector<std::size_t> stored_;
  /// Those from tables, which are few, and whose reading runs the function.
  std::map<std::size_t, StoredCase> rows_;
  Progress& progress_ = make_shared_with_children<Progress>();
};

}  // namespace

OperatorSummary search(Loaded& loaded) { return Search(loaded).run(); }

}  // namespace infercheck::worker

#pragma once

#include <map>
#include <mutex>

#include "tool/campaign/corpus.h"
#include "tool/runner/operator_search.h"

namespace infercheck::campaign {

/// One worker's turn at an operator.
struct Slice {
  double seconds = 0;
  /// When it is stopped, even if it has not reached libFuzzer.
  double most_seconds = 0;
  std::uint64_t seed = 0;
};

/// The fuzzing of one operator, over any number of slices, which threads may run at once. Each slice starts
/// from the corpus, and the first also replays the saved findings. A finding goes to disk as it arrives, and
/// seeds at the end of their slice, so that an interrupted run loses little.
class Campaign {
 public:
  struct Standing {
    /// Whether a slice has got as far as it should.
    bool fuzzed = false;
    bool broken = false;
    /// Whether the last slice found an edge or a cause.
    bool grew = false;
    std::uint64_t edges_left = 0;
  };

  /// Reads the corpus. Throws Error if it cannot be read.
  Campaign(Workspace& workspace, const runner::Assignment& assignment, const fs::path& corpus);

  const std::string& name() const { return op_.name; }
  bool has_saved_findings() const { return !saved_lines_.empty(); }
  bool is_resumed() const { return resumed_; }

  /// False if there is nothing to fuzz.
  bool build();
  /// `elapsed` tells the run's time, for the progress chart.
  Standing fuzz(const Slice& slice, const std::function<double()>& elapsed);
  /// All slices as one run. Only the best witness of each cause stays saved.
  runner::WorkerRun finish();

 private:
  protocol::Job job_for(const Slice& slice);
  void save_if_better(const TracedFinding& found);
  void take_replays(const runner::WorkerRun& slice);
  void take_seeds(const runner::WorkerRun& slice);
  void take_gaps(const runner::WorkerRun& slice);
  void take_summary(const runner::WorkerRun& slice, double elapsed);
  void store(const CorpusFile& file, const Lines& added, const Lines& removed = {});

  Workspace& workspace_;
  const tree::Operator& op_;
  protocol::Job job_;
  const Corpus corpus_;
  std::optional<compile::Plugin> plugin_;
  runner::WorkerRun run_;

  std::mutex mutex_;
  Lines seeds_;
  bool resumed_ = false;
  /// The lines of earlier runs' findings. Their witnesses follow the caller's in the job.
  std::vector<std::string> saved_lines_;
  /// Whether a slice has replayed them all.
  bool has_replayed_ = false;
  /// Lines of the findings file that this run has replayed or written, and so may replace.
  Lines replaceable_lines_;
  /// Into run_.findings, by cause and stack.
  std::map<std::pair<Cause, std::vector<std::uint64_t>>, std::size_t> best_;
  /// The `checked` findings that every whole slice had.
  std::optional<std::vector<TracedFinding>> gaps_;
  bool write_failed_ = false;
  bool fuzzed_ = false;
};

}  // namespace infercheck::campaign

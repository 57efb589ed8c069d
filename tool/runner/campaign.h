#pragma once

#include <map>
#include <mutex>

#include "tool/runner/corpus.h"
#include "tool/runner/coverage.h"
#include "tool/runner/search.h"

namespace infercheck::runner {

/// The detail of the finding about an operator that the budget did not reach.
inline constexpr std::string_view kNotFuzzed = "not fuzzed";

/// One worker's turn at an operator.
struct Slice {
  double seconds = 0;
  /// When it is stopped, even if it has not reached libFuzzer.
  double most_seconds = 0;
  std::uint64_t seed = 0;
};

/// The fuzzing of one operator, over any number of slices. Threads may run slices at once.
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
  Campaign(Workspace& workspace, const Assignment& assignment, const fs::path& corpus);

  const std::string& name() const { return op_.name; }
  bool has_saved_findings() const { return !saved_.empty(); }
  bool is_resumed() const { return resumed_; }

  /// False if there is nothing to fuzz.
  bool build();
  /// `elapsed` tells the run's time, for the progress chart.
  Standing fuzz(const Slice& slice, const std::function<double()>& elapsed);
  /// All slices as one run. Only the best witness of each cause stays saved.
  WorkerRun finish();

 private:
  using Cause = std::tuple<Law, std::string, std::vector<std::uint64_t>>;
  using Merit = std::tuple<Severity, Trust, int, std::ptrdiff_t>;

  protocol::Job job_for(const Slice& slice);
  void save_at_once(const protocol::Event& event);
  void absorb_replays(WorkerRun& slice);
  void absorb_events(const protocol::Job& job, WorkerRun& slice);
  void absorb_summary(const WorkerRun& slice, double elapsed);
  void add_coverage_events();
  void store(const CorpusFile& file, const Lines& added, const Lines& removed = {});

  Workspace& workspace_;
  const tree::Operator& op_;
  protocol::Job job_;
  const Corpus corpus_;
  std::optional<tree::Plugin> plugin_;
  WorkerRun run_;

  std::mutex mutex_;
  Lines seeds_;
  bool resumed_ = false;
  /// The lines of earlier runs' findings. Their witnesses follow the caller's in the job.
  std::vector<std::string> saved_;
  bool replayed_ = false;
  /// Lines of the findings file whose present verdict this run knows.
  Lines judged_;
  std::map<Cause, Merit> causes_;
  /// What every whole slice left unchecked.
  std::optional<std::vector<protocol::Event>> unchecked_;
  /// Whether each edge ran in some slice.
  Blocks coverage_;
  Lines problems_;
  bool write_failed_ = false;
  bool fuzzed_ = false;
};

}  // namespace infercheck::runner

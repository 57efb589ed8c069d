#pragma once

#include <map>
#include <string>
#include <vector>

#include "bench/mutants/mutants.h"
#include "tool/system/filesystem.h"

namespace infercheck::mutation {

/// The worst that `check` said. Ordered by weight.
enum class Grade { survived, finding, error, unbuilt };

enum class Models { on, off };

/// Whether a stored result counts when another build of infercheck gave it.
enum class Reuse { same_build, any_build };

struct JudgeOptions {
  fs::path ops;
  fs::path program;
  fs::path worker;
  /// Holds the scratch copies, the builds and the results.
  fs::path cache;
};

/// Runs `infercheck check` on copies of the operators, which have no case files. Threads may share it.
class Judge {
 public:
  explicit Judge(JudgeOptions options);

  /// Of every source and shared header.
  std::vector<Mutant> mutants() const;

  /// Throws Error if an operator that the mutant affects has a finding without it, which would pass for a
  /// kill.
  void require_clean(const Mutant& mutant, Models models, Reuse reuse) const;

  /// Checks the operators that use the mutated code, until one earns `enough`.
  Grade grade(const Mutant& mutant, Models models, Grade enough, Reuse reuse) const;

 private:
  /// Contents by path from `ops`.
  using Files = std::map<std::string, std::string>;

  std::vector<std::string> folders_using(const Mutant& mutant) const;
  Files copy_of(const std::string& folder, Models models) const;
  Grade stored_check(const Files& files, Models models, Reuse reuse) const;
  Grade check(const Files& files, Models models, const fs::path& scratch) const;

  JudgeOptions options_;
  Files files_;
  std::string shared_code_;
  std::string build_;
};

}  // namespace infercheck::mutation

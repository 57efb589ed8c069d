#include "bench/mutants/judge.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "bench/mutants/declarations.h"
#include "core/error.h"
#include "tool/protocol/json.h"
#include "tool/system/files.h"
#include "tool/system/process.h"
#include "tool/tree/paths.h"

namespace infercheck::mutation {
namespace {

constexpr std::string_view kShared = "common";

bool is_declaration(const std::string& file) { return file.ends_with("_proto.h"); }

/// A model attaches only if the ports have its names. No declaration is compiled and no case depends on an
/// output's name, so both checks run the same library.
void rename_outputs(std::string& declaration) {
  constexpr std::string_view kOutput = "OUTPUT(";
  for (std::size_t at = 0; (at = declaration.find(kOutput, at)) != std::string::npos;)
    declaration.insert(at += kOutput.size(), "unmodelled_");
}

Grade grade_of(const RunResult& run, Models models) {
  Grade grade = Grade::survived;
  for (const Finding& finding : run.findings) {
    for (const Aspect aspect : {Aspect::compile, Aspect::link, Aspect::host_gap, Aspect::load}) {
      if (finding.cause.aspect == aspect) return Grade::unbuilt;
    }
    grade = std::max(grade, finding.severity == Severity::error ? Grade::error : Grade::finding);
  }
  for (const OperatorSummary& summary : run.operators) {
    if (summary.model != (models == Models::on))
      throw Error(summary.op + (summary.model ? " kept its model" : " has no model"));
  }
  return grade;
}

}  // namespace

Judge::Judge(JudgeOptions options)
    : options_(std::move(options)),
      build_(system::digest(system::read_bytes(options_.program) + system::read_bytes(options_.worker))) {
  for (const fs::path& file : fs::recursive_directory_iterator(options_.ops)) {
    if (tree::is_source(file.native()) || tree::is_header(file.native()))
      files_[file.lexically_relative(options_.ops)] = system::read_bytes(file);
  }
  for (const auto& [file, text] : files_) {
    if (tree::parent_of(file) == kShared) shared_code_ += code_of(text);
  }
}

std::vector<Mutant> Judge::mutants() const {
  std::vector<Mutant> all;
  for (const auto& [file, text] : files_) {
    if (!is_declaration(file)) std::ranges::move(find_mutants(file, text), std::back_inserter(all));
  }
  return all;
}

std::vector<std::string> Judge::folders_using(const Mutant& mutant) const {
  const bool is_shared = tree::parent_of(mutant.file) == kShared;
  std::vector<std::string> folders;
  for (const auto& [file, text] : files_) {
    if (!tree::is_source(file)) continue;
    if (is_shared ? reaches(code_of(text), shared_code_, mutant.declaration) : file == mutant.file)
      folders.emplace_back(tree::parent_of(file));
  }
  return folders;
}

Judge::Files Judge::copy_of(const std::string& folder, Models models) const {
  Files copy;
  for (const auto& [file, text] : files_) {
    if (tree::parent_of(file) != folder && tree::parent_of(file) != kShared) continue;
    copy[file] = text;
    if (models == Models::off && is_declaration(file)) rename_outputs(copy[file]);
  }
  return copy;
}

Grade Judge::check(const Files& files, Models models, const fs::path& scratch) const {
  fs::remove_all(scratch);
  for (const auto& [file, text] : files) system::write_cache_file(scratch / file, text);
  const fs::path report = scratch / "report.json";
  const system::Completion done =
      system::run({.arguments = {options_.program, "check", scratch, "--root", scratch, "--cache-dir",
                                 options_.cache / "builds", "--json", report, "-j", "1"}});
  if (done.status > 1) throw Error(fmt::format("check failed on {}: {}", scratch.string(), done.errors));
  const Grade grade = grade_of(protocol::parse_run(system::read_bytes(report)), models);
  fs::remove_all(scratch);
  return grade;
}

Grade Judge::stored_check(const Files& files, Models models, Reuse reuse) const {
  std::string content;
  for (const auto& [file, text] : files) content.append(file).append(1, '\0').append(text).append(1, '\0');
  const fs::path record = options_.cache / "results" / system::digest(content);
  // A record is the build's digest and the grade's digit.
  const std::string stored = fs::exists(record) ? system::read_bytes(record) : "";
  if (stored.size() == build_.size() + 1 && (reuse == Reuse::any_build || stored.starts_with(build_)))
    return static_cast<Grade>(stored.back() - '0');

  const Grade grade = check(files, models, options_.cache / "scratch" / std::to_string(gettid()));
  system::write_cache_file(record, build_ + std::to_string(static_cast<int>(grade)));
  return grade;
}

void Judge::require_clean(const Mutant& mutant, Models models, Reuse reuse) const {
  for (const std::string& folder : folders_using(mutant)) {
    if (stored_check(copy_of(folder, models), models, reuse) != Grade::survived) {
      throw Error(fmt::format("{} has a finding {} models before any mutation",
                              (options_.ops / folder).string(), models == Models::on ? "with" : "without"));
    }
  }
}

Grade Judge::grade(const Mutant& mutant, Models models, Grade enough, Reuse reuse) const {
  Grade grade = Grade::survived;
  for (const std::string& folder : folders_using(mutant)) {
    Files files = copy_of(folder, models);
    files[mutant.file] = mutate(files[mutant.file], mutant);
    grade = std::max(grade, stored_check(files, models, reuse));
    if (grade >= enough) break;
  }
  return grade;
}

}  // namespace infercheck::mutation

#include <set>

#include "core/codec.h"
#include "core/error.h"
#include "core/text/print.h"
#include "host/runtime/guard.h"
#include "properties/search/differ.h"
#include "properties/search/explorer.h"
#include "properties/search/neighbours.h"
#include "properties/search/regression_judge.h"
#include "tool/tables/case_row.h"
#include "tool/worker/channel.h"
#include "tool/worker/deaths.h"
#include "tool/worker/library.h"
#include "tool/worker/tasks.h"

// The tasks `diff` and `regress` for one operator. Both versions are loaded into this process and their
// signatures compared. Then each in turn is searched, with a judge that asks the other too, so a condition or
// a port that only one has is met.
namespace infercheck::worker {
namespace {

using properties::Differ;
using properties::Evidence;
using properties::Target;

void send_difference(TracedDifference traced) {
  traced.stack = offsets_in_library(traced.stack);
  send(traced);
}

/// What the one-line signature leaves out.
std::string details_of(const Port& port) {
  std::string text = port.name + ":";
  for (std::size_t i = 0; i < port.dtypes.size(); ++i) text += " " + to_text(port.dtypes[i]);
  for (const Format format : port.formats) text += " @" + to_text(format);
  return text;
}

void compare_signatures(const Signature& before, const Signature& after) {
  bool told = false;
  const auto compare = [&](const std::string& old_text, const std::string& new_text) {
    if (old_text == new_text) return;
    told = true;
    send_difference({{.op = after.op,
                      .kind = DifferenceKind::signature,
                      .old_answer = old_text,
                      .new_answer = new_text}});
  };
  compare(to_text(before), to_text(after));
  for (const auto ports : {&Signature::inputs, &Signature::outputs}) {
    for (const Port& port : after.*ports) {
      const auto former = std::ranges::find(before.*ports, port.name, &Port::name);
      if (former != (before.*ports).end()) compare(details_of(*former), details_of(port));
    }
  }
  if (!told && !std::ranges::is_permutation(before.dtype_rows, after.dtype_rows))
    compare("one table of dtype combinations", "another, over the same dtypes");
}

void compare_functions(const host::Subject& before, const host::Subject& after) {
  const std::string& op = after.signature().op;
  if (before.functions().infers_shapes() && !after.functions().infers_shapes())
    send_difference({{.op = op, .kind = DifferenceKind::shape_function_removed}});
  if (before.functions().dtype != nullptr && after.functions().dtype == nullptr)
    send_difference({{.op = op, .kind = DifferenceKind::dtype_function_removed}});
  if (before.functions().range != nullptr && after.functions().range == nullptr)
    send_difference({{.op = op, .kind = DifferenceKind::range_function_removed}});
}

/// With the line that would say that a change is intended.
void send_regression(properties::Counterexample found) {
  Finding& finding = found.finding;
  if (finding.cause.law == Law::unchanged && found.actual.status != Status::crashed &&
      finding.cause.subject != name_of(DifferenceKind::changed_tiling))
    finding.if_intended = finding.witness + " -> " + (found.actual.accepted() ? finding.actual : "reject");
  send(in_library(found));
}

std::optional<ParsedCase> try_to_parse(const CaseLine& line, const Signature& signature) try {
  return parse_stored(line, signature);
} catch (const TextError&) {
  return std::nullopt;
}

class VersionComparison {
 public:
  VersionComparison(host::Subject& old_subject, const Loaded& loaded)
      : loaded_(loaded),
        job_(loaded.job()),
        old_domain_(old_subject.signature(), nullptr, loaded.target().domain.vocabulary),
        new_domain_(loaded.signature(), nullptr, loaded.target().domain.vocabulary),
        old_{old_subject, old_domain_},
        new_{loaded.target().subject, new_domain_},
        pair_(old_, new_),
        old_judged_(target_for(job_, old_subject, old_domain_, model_of_old())),
        new_judged_(target_for(job_, new_.subject, new_domain_, loaded.target().model)) {
    old_judged_.namesake.clear();
    // The keys are those of the new kernels.
    old_judged_.tiling.kernel_keys.clear();
  }

  OperatorSummary run() {
    if (!job_.tiles) {
      compare_signatures(old_.subject.signature(), loaded_.signature());
      compare_functions(old_.subject, new_.subject);
    }
    summary_.signature = to_text(loaded_.signature());
    if (old_.subject.functions().infers_shapes() != new_.subject.functions().infers_shapes()) {
      summary_.remarks = {"only one version infers shapes, so their answers are not compared"};
      return summary_;
    }
    if (is_gate()) send_intentions();
    search_from(new_);
    search_from(old_);
    if (is_gate() && !job_.tiles && versions_.compared == 0 && summary_.remarks.empty())
      report_incompatible_signature();
    return summary_;
  }

 private:
  bool is_gate() const { return job_.task == protocol::Task::regress; }

  reference::Model* model_of_old() {
    const Signature& signature = old_.subject.signature();
    if (!is_gate() || !job_.namesake.empty() || loaded_.target().model == nullptr) return nullptr;
    if (properties::have_same_layout(signature, loaded_.signature())) return loaded_.target().model;
    old_model_ = reference::attach_model(signature).model;
    return old_model_.get();
  }

  void send_intentions() {
    Backlog& backlog = make_shared_with_children<Backlog>() = {0, job_.cases.size()};
    const auto send_rest = [&](int) {
      properties::UnchangedLaw law(old_judged_, new_judged_);
      while (backlog.next < backlog.size && !host::guard_needs_restart()) {
        protocol::Replayed intent{backlog.next++};
        const auto parsed = try_to_parse(job_.cases[intent.index], loaded_.signature());
        if (!parsed || !parsed->expectation || parsed->call.is_tiled() != job_.tiles) continue;
        for (const TracedFinding& change : law.find_intended(parsed->call, *parsed->expectation))
          intent.findings.push_back(in_library(change));
        if (!intent.findings.empty()) send(intent);
      }
    };
    run_with_restarts(new_.subject, send_rest, [](const Death&) {}, backlog);
  }

  /// Neither version can read any case of the other, so every caller has to change.
  void report_incompatible_signature() {
    run_isolated(new_.subject, [&] {
      properties::Explorer explorer(new_, job_.seed);
      explorer.run({job_.budget, job_.most_cases});
      if (!explorer.example()) return;
      send_regression(properties::to_counterexample(
          new_, {.cause = {.law = Law::unchanged, .subject = std::string(name_of(DifferenceKind::signature))},
                 .site = kNoSite,
                 .trust = Trust::plausible,
                 .explanation = {"no call of the base revision fits its new signature",
                                 {to_text(old_.subject.signature())},
                                 explorer.example()}}));
    });
  }

  /// A case of either tree is valid if the old version gives the answer that it expects.
  void start_from_stored(properties::Explorer& explorer, const Target& lead, const CaseLine& line) {
    const auto parsed = try_to_parse(line, lead.subject.signature());
    if (!parsed || (parsed->call.is_tiled() && !job_.tiles)) return;
    old_domain_.vocabulary.learn(parsed->call);
    new_domain_.vocabulary.learn(parsed->call);
    bool is_valid = !is_gate();
    if (is_gate() && &lead == &old_ && parsed->expectation && !parsed->expectation->reject) {
      is_valid =
          properties::is_evidence(old_judged_, parsed->call, *parsed->expectation, line.only_advises());
    }
    explorer.start_from(parsed->call, std::nullopt, is_valid ? Evidence::valid : Evidence::none);
  }

  void start_from_examples(properties::Explorer& explorer, const Target& lead) {
    if (loaded_.target().model == nullptr) return;
    for (Case example : loaded_.target().model->examples()) {
      properties::settle(loaded_.signature(), example);
      old_domain_.vocabulary.learn(example);
      new_domain_.vocabulary.learn(example);
      if (const auto c = &lead == &new_ ? example : pair_.carry(example, new_))
        explorer.start_from(*c, std::nullopt, job_.namesake.empty() ? Evidence::valid : Evidence::none);
    }
  }

  void search_from(const Target& lead) {
    tally_ = {};
    starts_ = {0, job_.cases.size()};
    const bool complete = run_with_restarts(
        new_.subject, [&](int restarts) { search_in_child(lead, mix(job_.seed, restarts)); },
        [&](const Death& death) { report(death); }, starts_);
    summary_.cases += tally_.cases;
    summary_.accepted += tally_.accepted;
    if (!complete && !told_to_stop())
      summary_.remarks = {"the comparison ended early, as crashes kept ending its process"};
  }

  void search_in_child(const Target& lead, std::uint64_t seed) {
    // Shrinking a death gives the old version another journal.
    old_journal_.size = 0;
    old_.subject.keep_journal(&old_journal_);
    Differ differ(old_, new_, send_difference);
    properties::RegressionJudge gate(pair_, old_judged_, new_judged_, versions_, send_regression);
    properties::Explorer explorer(lead, seed, tally_,
                                  is_gate() ? static_cast<properties::Judge*>(&gate) : &differ);
    explorer.examiner().effort.steers_accepted = true;
    // The opening is the same for every seed, and may be what killed the last child.
    const bool is_first = tally_.cases == 0;
    while (starts_.next < starts_.size) start_from_stored(explorer, lead, job_.cases[starts_.next++]);
    if (is_first) start_from_examples(explorer, lead);
    explorer.run({(job_.budget + 1) / 2, (job_.most_cases + 1) / 2, is_first, most_work(job_) / 2});
  }

  /// The other version's answer, unless it cannot read the case or crashes too.
  std::optional<std::string> survivors_answer(const Target& dead, const Target& other, const Case& c) const {
    static auto& answer = make_shared_with_children<std::array<char, 4096>>();
    const std::optional<Case> carried = pair_.carry(c, dead);
    if (!carried) return std::nullopt;
    answer = {};
    run_isolated(other.subject, [&] {
      Outcome outcome;
      other.subject.run(*carried, host::kExplainingRun, outcome);
      if (outcome.status != Status::crashed) to_text(outcome).copy(answer.data(), answer.size() - 1);
    });
    return answer[0] == '\0' ? std::nullopt : std::optional<std::string>(answer.data());
  }

  void report(Death death) {
    const bool is_new = death.c.has_value();
    const Target& dead = is_new ? new_ : old_;
    const Target& other = is_new ? old_ : new_;
    if (!is_new &&
        !decode({old_journal_.bytes.data(), old_journal_.size}, dead.subject.signature(), death.c.emplace()))
      throw Error("the worker died between calls: " + death.kind);
    if (is_gate() && !is_new) return;
    if (reported_.contains({death.kind, death.stack}) || !survivors_answer(dead, other, *death.c)) return;
    reported_.emplace(death.kind, death.stack);
    for (const Death& witness : {shrink_death(dead, death), death}) {
      const std::optional<std::string> answer = survivors_answer(dead, other, *witness.c);
      if (!answer) continue;
      if (is_gate()) return send_regression(explain_death(new_judged_, witness));
      const std::string crash = "crash: " + witness.kind;
      send_difference({{.op = job_.op,
                        .kind = is_new ? DifferenceKind::newly_crashing : DifferenceKind::no_longer_crashing,
                        .witness = to_text(dead.subject.signature(), *witness.c),
                        .old_answer = is_new ? *answer : crash,
                        .new_answer = is_new ? crash : *answer},
                       witness.stack});
      return;
    }
  }

  const Loaded& loaded_;
  const protocol::Job& job_;
  // A model would narrow the inputs to those that it knows, so it only judges.
  properties::Domain old_domain_;
  properties::Domain new_domain_;
  const Target old_;
  const Target new_;
  properties::VersionPair pair_;
  std::unique_ptr<reference::Model> old_model_;
  Target old_judged_;
  const Target new_judged_;
  OperatorSummary summary_;
  std::set<std::pair<std::string, std::vector<std::uintptr_t>>> reported_;
  properties::Tally& tally_ = make_shared_with_children<properties::Tally>();
  properties::VersionTally& versions_ = make_shared_with_children<properties::VersionTally>();
  Backlog& starts_ = make_shared_with_children<Backlog>();
  host::Journal& old_journal_ = make_shared_with_children<host::Journal>();
};

}  // namespace

OperatorSummary compare_versions(const protocol::Job& job) {
  // Stacks are cut down to the library that was loaded last.
  host::RegisteredOperator old_version = load_old_version(job);
  const Loaded loaded(job);
  // Configuring another chip changes no answer.
  old_version.signature.default_chip = loaded.signature().default_chip;
  host::Subject old_subject(std::move(old_version));
  return VersionComparison(old_subject, loaded).run();
}

}  // namespace infercheck::worker

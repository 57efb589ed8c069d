#include <set>

#include "core/codec.h"
#include "core/text/print.h"
#include "properties/search/differ.h"
#include "properties/search/explorer.h"
#include "tool/worker/channel.h"
#include "tool/worker/deaths.h"
#include "tool/worker/library.h"
#include "tool/worker/tasks.h"

// The task `diff` for one operator. Both versions are loaded into this process and their signatures compared.
// Then each in turn is searched, with the Differ as judge, so a condition or a port that only one has is met
// too.
namespace infercheck::worker {
namespace {

using properties::Differ;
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

class VersionComparison {
 public:
  VersionComparison(host::Subject& old_subject, const Loaded& loaded)
      : loaded_(loaded),
        job_(loaded.job()),
        old_domain_(old_subject.signature(), nullptr, loaded.target().domain.vocabulary),
        new_domain_(loaded.signature(), nullptr, loaded.target().domain.vocabulary),
        old_{old_subject, old_domain_},
        new_{loaded.target().subject, new_domain_} {}

  OperatorSummary run() {
    const Signature& before = old_.subject.signature();
    compare_signatures(before, loaded_.signature());
    summary_.signature = to_text(loaded_.signature());
    search_from(new_);
    search_from(old_);
    return summary_;
  }

 private:
  /// The trees' own cases and the model's examples, as far as the lead can read them.
  std::vector<Case> known_cases(const Target& lead) const {
    std::vector<Case> cases;
    const auto add = [&](const Case& c) {
      if (auto carried = properties::carry_by_name(c, loaded_.signature(), lead.subject.signature()))
        cases.push_back(std::move(*carried));
    };
    for (const StoredCase& stored : loaded_.read_cases()) add(stored.parsed.call);
    if (const reference::Model* model = loaded_.target().model) {
      for (Case example : model->examples()) {
        properties::settle(loaded_.signature(), example);
        add(example);
      }
    }
    return cases;
  }

  void search_from(const Target& lead) {
    const std::vector<Case> known = known_cases(lead);
    for (const Case& c : known) {
      old_domain_.vocabulary.learn(c);
      new_domain_.vocabulary.learn(c);
    }
    tally_ = {};
    const bool complete = run_with_restarts(
        new_.subject, [&](int restarts) { search_in_child(lead, known, mix(job_.seed, restarts)); },
        [&](const Death& death) { report(death); });
    summary_.cases += tally_.cases;
    summary_.accepted += tally_.accepted;
    if (!complete && !told_to_stop())
      summary_.remarks = {"the comparison ended early, as crashes kept ending its process"};
  }

  void search_in_child(const Target& lead, const std::vector<Case>& known, std::uint64_t seed) {
    // Shrinking a death gives the old version another journal.
    old_journal_.size = 0;
    old_.subject.keep_journal(&old_journal_);
    Differ differ(old_, new_, send_difference);
    properties::Explorer explorer(lead, seed, tally_, &differ);
    explorer.examiner().effort.steers_accepted = true;
    // The opening is the same for every seed, and may be what killed the last child.
    const bool is_first = tally_.cases == 0;
    for (const Case& c : known) explorer.start_from(c, std::nullopt, true);
    explorer.run({(job_.budget + 1) / 2, (job_.most_cases + 1) / 2, is_first});
  }

  /// The other version's answer, unless it cannot read the case or crashes too.
  static std::optional<std::string> survivors_answer(const Target& dead, const Target& other, const Case& c) {
    static auto& answer = make_shared_with_children<std::array<char, 4096>>();
    const auto carried = properties::carry_by_name(c, dead.subject.signature(), other.subject.signature());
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
    if (reported_.contains({death.kind, death.stack}) || !survivors_answer(dead, other, *death.c)) return;
    reported_.emplace(death.kind, death.stack);
    for (const Death& witness : {shrink_death(dead, death), death}) {
      const std::optional<std::string> answer = survivors_answer(dead, other, *witness.c);
      if (!answer) continue;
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
  // A model would narrow the inputs to those that it knows.
  properties::Domain old_domain_;
  properties::Domain new_domain_;
  const Target old_;
  const Target new_;
  OperatorSummary summary_;
  std::set<std::pair<std::string, std::vector<std::uintptr_t>>> reported_;
  properties::Tally& tally_ = make_shared_with_children<properties::Tally>();
  host::Journal& old_journal_ = make_shared_with_children<host::Journal>();
};

}  // namespace

OperatorSummary compare_versions(const protocol::Job& job) {
  // Stacks are cut down to the library that was loaded last.
  host::Subject old_subject(load_old_version(job));
  const Loaded loaded(job);
  return VersionComparison(old_subject, loaded).run();
}

}  // namespace infercheck::worker

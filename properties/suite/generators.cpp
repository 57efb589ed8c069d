#include "properties/suite/generators.h"

#include <bit>
#include <fstream>
#include <iterator>

#include "core/error.h"
#include "core/text/proto.h"

namespace infercheck::properties {
namespace {

host::Operator describe(const std::string& op, const std::vector<std::string>& proto_files) {
  for (const std::string& file : proto_files) {
    std::ifstream stream(file);
    if (!stream) throw Error("cannot read " + file);
    for (const ProtoText& proto : find_protos(std::string(std::istreambuf_iterator<char>(stream), {}))) {
      if (proto.op == op) return host::describe_operator(op, parse_proto(proto.text));
    }
  }
  return host::describe_operator(op, std::nullopt);
}

}  // namespace

LinkedOperator::LinkedOperator(const std::string& op, const std::vector<std::string>& proto_files)
    : subject_(describe(op, proto_files)),
      model_(reference::attach_model(subject_.signature()).model),
      domain_(subject_.signature(), model_.get()),
      target_{subject_, domain_, model_.get()},
      mutator_(domain_, random_) {}

Outcome LinkedOperator::run(const Case& c) {
  Outcome outcome;
  subject_.run(c, {.call = {.message = true}}, outcome);
  return outcome;
}

bool LinkedOperator::is_anything(const Case& /*c*/) { return true; }

bool LinkedOperator::is_valid(const Case& c) {
  if (!model_) return run(c).accepted();
  reference::Verdict verdict;
  model_->evaluate(c, verdict);
  return Trial::is_plainly_valid(verdict);
}

bool LinkedOperator::breaks_one_constraint(const Case& c) {
  if (!model_) throw Error(signature().op + " has no model to say which cases are invalid");
  reference::Verdict verdict;
  model_->evaluate(c, verdict);
  return verdict.validity == reference::Validity::invalid &&
         std::has_single_bit(broken_semantics(*model_, verdict));
}

/// Where draws start: what a short search finds, whatever RapidCheck's seed.
const std::vector<Case>& LinkedOperator::pool() {
  constexpr std::uint64_t kBudget = 2'000;
  if (!pool_.empty()) return pool_;
  Tally tally;
  Explorer explorer(target_, 1, tally, [](const Evidence&) {});
  explorer.run({kBudget, kBudget * 50});
  pool_ = explorer.kept_cases();
  return pool_;
}

Sample LinkedOperator::draw(std::uint64_t seed, Filter wanted) {
  constexpr int kAttempts = 10'000;
  const std::vector<Case>& starts = pool();
  random_ = Random(seed);
  Sample sample;
  for (int attempt = 0; attempt < kAttempts && !starts.empty(); ++attempt) {
    sample.twin = random_.pick(starts);
    while (!random_.one_in(3) && attempt < kAttempts / 2) mutator_.mutate(sample.twin);
    if (!(this->*wanted)(sample.twin)) continue;
    draw_hiding(sample.twin, random_, sample.hiding);
    if (subject_.functions().range != nullptr && random_.one_in(2))
      add_ranges(sample.twin, random_, sample.hiding);
    return sample;
  }
  throw rc::GenerationFailure("found no such case of " + signature().op);
}

rc::Gen<Sample> LinkedOperator::generate(Filter wanted) {
  return [this, wanted](const rc::Random& random, int /*size*/) {
    return rc::shrinkable::shrinkRecur(
        draw(rc::Random(random).next(), wanted), [this, wanted](const Sample& sample) {
          std::vector<Sample> simpler;
          offer_simpler_samples(signature(), sample, [&](const Sample& candidate) {
            if ((this->*wanted)(candidate.twin)) simpler.push_back(candidate);
            return false;
          });
          return rc::seq::fromContainer(std::move(simpler));
        });
  };
}

rc::Gen<Sample> LinkedOperator::samples() { return generate(&LinkedOperator::is_anything); }

rc::Gen<Case> LinkedOperator::valid_cases() {
  return rc::gen::map(generate(&LinkedOperator::is_valid), [](const Sample& sample) { return sample.twin; });
}

rc::Gen<Case> LinkedOperator::invalid_cases() {
  return rc::gen::map(generate(&LinkedOperator::breaks_one_constraint),
                      [](const Sample& sample) { return sample.twin; });
}

rc::Gen<Case> LinkedOperator::hidden_cases() {
  return rc::gen::map(generate(&LinkedOperator::is_valid), [](const Sample& sample) {
    Case variant;
    hide(sample.twin, sample.hiding, variant);
    return variant;
  });
}

}  // namespace infercheck::properties

#include "properties/suite/generators.h"

#include <bit>
#include <fstream>
#include <iterator>

#include "core/cxx/proto.h"
#include "core/error.h"
#include "core/text/print.h"

void infercheck::showValue(const Case& c, std::ostream& out) {
  properties::for_each_tensor(
      c, [&](const Tensor& tensor, std::size_t, std::size_t) { out << to_text(tensor) << ' '; });
}

namespace infercheck::properties {
namespace {

host::RegisteredOperator describe(const std::string& op, const std::vector<std::string>& proto_files) {
  for (const std::string& file : proto_files) {
    std::ifstream stream(file);
    if (!stream) throw Error("cannot read " + file);
    for (const ProtoText& proto : find_protos(std::string(std::istreambuf_iterator<char>(stream), {}))) {
      if (proto.op == op) return host::describe_operator(op, parse_proto(proto.text));
    }
  }
  return host::describe_operator(op, std::nullopt);
}

/// Grows with the number of tensors and dims, and with the digits of every number.
std::size_t size_of(const Case& c) {
  std::size_t size = 0;
  const auto add = [&](const auto& numbers) {
    for (const std::int64_t n : numbers)
      size += 1 + std::bit_width(static_cast<std::uint64_t>(n < 0 ? ~n : n));
  };
  for_each_tensor(c, [&](const Tensor& tensor, std::size_t, std::size_t) {
    ++size;
    add(tensor.shape);
    add(tensor.ints);
  });
  for (const Attribute& attribute : c.attributes) add(attribute.ints);
  return size;
}

}  // namespace

void showValue(const Sample& sample, std::ostream& out) {
  Case variant;
  hide(sample.twin, sample.hiding, variant);
  showValue(sample.twin, out);
  showValue(variant, out << "hidden as ");
}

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

bool LinkedOperator::is(Wanted wanted, const Case& c) {
  if (wanted == Wanted::anything) return true;
  if (!model_ && wanted == Wanted::valid) return run(c).accepted();
  if (!model_) throw Error(signature().op + " has no model to say which cases are invalid");
  model_->evaluate(c, verdict_);
  if (wanted == Wanted::valid) return Trial::is_plainly_valid(verdict_);
  return verdict_.validity == reference::Validity::invalid &&
         std::has_single_bit(broken_semantics(*model_, verdict_));
}

/// Where draws start, the smallest first: what a short search finds, whatever RapidCheck's seed.
const std::vector<Case>& LinkedOperator::starts(Wanted wanted) {
  constexpr std::uint64_t kBudget = 2'000;
  std::vector<Case>& cases = starts_[static_cast<std::size_t>(wanted)];
  if (!cases.empty()) return cases;
  Explorer explorer(target_, 1);
  explorer.run({.cases = kBudget});
  std::ranges::copy_if(explorer.kept_cases(), std::back_inserter(cases),
                       [&](const Case& c) { return is(wanted, c); });
  if (cases.empty()) throw rc::GenerationFailure("found no such case of " + signature().op);
  std::ranges::sort(cases, {}, size_of);
  return cases;
}

/// The size says how large a start may be, how many mutations follow, and how much they may add.
Sample LinkedOperator::draw(std::uint64_t seed, int size, Wanted wanted) {
  constexpr int kAttempts = 100;
  const std::vector<Case>& cases = starts(wanted);
  const std::size_t percent = std::clamp(size, 0, rc::kNominalSize);
  random_ = Random(seed);
  const Case& start = cases[random_.below(1 + (cases.size() - 1) * percent / 100)];
  const std::size_t limit = size < rc::kNominalSize ? size_of(start) + percent : SIZE_MAX;
  Sample sample{start};
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    for (std::size_t left = random_.below(1 + (percent + 14) / 15); left > 0; --left)
      mutator_.mutate(sample.twin);
    if (size_of(sample.twin) <= limit && is(wanted, sample.twin)) break;
    sample.twin = start;
  }
  draw_hiding(sample.twin, random_, sample.hiding);
  if (random_.one_in(subject_.functions().range != nullptr ? 2 : 8))
    add_ranges(sample.twin, random_, sample.hiding);
  return sample;
}

rc::Gen<Sample> LinkedOperator::generate(Wanted wanted) {
  return [this, wanted](const rc::Random& random, int size) {
    return rc::shrinkable::shrinkRecur(
        draw(rc::Random(random).next(), size, wanted), [this, wanted](const Sample& sample) {
          std::vector<Sample> simpler;
          offer_simpler_samples(signature(), sample, [&](const Sample& candidate) {
            if (is(wanted, candidate.twin)) simpler.push_back(candidate);
            return false;
          });
          return rc::seq::fromContainer(std::move(simpler));
        });
  };
}

rc::Gen<Sample> LinkedOperator::samples() { return generate(Wanted::anything); }
rc::Gen<Sample> LinkedOperator::valid_samples() { return generate(Wanted::valid); }

rc::Gen<Case> LinkedOperator::valid_cases() {
  return rc::gen::map(valid_samples(), [](const Sample& sample) { return sample.twin; });
}

rc::Gen<Case> LinkedOperator::invalid_cases() {
  return rc::gen::map(generate(Wanted::invalid), [](const Sample& sample) { return sample.twin; });
}

rc::Gen<Case> LinkedOperator::hidden_cases() {
  return rc::gen::map(valid_samples(), [](const Sample& sample) {
    Case variant;
    hide(sample.twin, sample.hiding, variant);
    return variant;
  });
}

}  // namespace infercheck::properties

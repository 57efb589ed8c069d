#include "reference/engine/earlier_version.h"

#include <bit>

namespace infercheck::reference {
namespace {

class EarlierVersion final : public Model {
 public:
  EarlierVersion(std::unique_ptr<Model> latest, std::size_t attribute_count)
      : latest_(std::move(latest)), signature_(latest_->signature()) {
    signature_.attributes.resize(attribute_count);
    for (const Identity& identity : latest_->identities()) {
      if (!identity.axis.is_attribute || identity.axis.index < attribute_count)
        identities_.push_back(identity);
    }
    Verdict verdict;
    for (Case example : latest_->examples()) {
      example.attributes.resize(attribute_count);
      evaluate(example, verdict);
      if (verdict.validity != Validity::valid || verdict.broken != 0) continue;
      met_by_examples_ |= verdict.met;
      examples_.push_back(std::move(example));
    }
  }

  bool examples_meet_every_constraint() const {
    return static_cast<std::size_t>(std::popcount(met_by_examples_)) == constraints().size();
  }

  const Signature& signature() const override { return signature_; }
  std::span<const Constraint> constraints() const override { return latest_->constraints(); }
  std::span<const Identity> identities() const override { return identities_; }
  std::span<const Case> examples() const override { return examples_; }

  void evaluate(const Case& c, Verdict& verdict) override {
    completed_ = c;
    for (const AttributeSpec& later : std::span(latest_->signature().attributes).subspan(c.attributes.size()))
      completed_.attributes.push_back(*later.default_value);
    latest_->evaluate(completed_, verdict);
  }

 private:
  std::unique_ptr<Model> latest_;
  Signature signature_;
  std::vector<Identity> identities_;
  std::vector<Case> examples_;
  std::uint64_t met_by_examples_ = 0;
  Case completed_;
};

}  // namespace

Signature with_later_attributes(Signature actual, const Signature& declared) {
  std::vector<AttributeSpec>& attributes = actual.attributes;
  while (attributes.size() < declared.attributes.size() &&
         declared.attributes[attributes.size()].default_value)
    attributes.push_back(declared.attributes[attributes.size()]);
  return actual;
}

std::unique_ptr<Model> serve_earlier_version(std::unique_ptr<Model> model, std::size_t attribute_count) {
  auto earlier = std::make_unique<EarlierVersion>(std::move(model), attribute_count);
  return earlier->examples_meet_every_constraint() ? std::move(earlier) : nullptr;
}

}  // namespace infercheck::reference

#include "tool/worker/own_model.h"

#include <sys/time.h>

#include <array>

#include "core/codec.h"
#include "core/text/print.h"
#include "tool/worker/isolation.h"

namespace infercheck::worker {
namespace {

constexpr int kSecondsPerCase = 2;

struct Question {
  bool is_open;
  std::size_t size;
  std::array<std::uint8_t, 1 << 16> bytes;
};

Question* question = nullptr;

/// SIGVTALRM ends the process once it has computed for so long; 0 cancels that.
void limit_time(int seconds) {
  const itimerval limit{.it_value = {.tv_sec = seconds}};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
}

class WatchedModel final : public reference::Model {
 public:
  explicit WatchedModel(std::unique_ptr<Model> model) : model_(std::move(model)) {}

  const Signature& signature() const override { return model_->signature(); }
  std::span<const reference::Constraint> constraints() const override { return model_->constraints(); }
  std::span<const reference::Identity> identities() const override { return model_->identities(); }
  std::span<const Case> examples() const override { return model_->examples(); }

  void evaluate(const Case& c, reference::Verdict& verdict) override {
    question->size = encode(c, question->bytes);
    question->is_open = true;
    limit_time(kSecondsPerCase);
    model_->evaluate(c, verdict);
    limit_time(0);
    question->is_open = false;
  }

 private:
  std::unique_ptr<Model> model_;
};

}  // namespace

Error model_fault(const std::string& cause) {
  return Error("not checked, through a fault in its model file and none in the operator: " + cause);
}

std::unique_ptr<reference::Model> watch_model(std::unique_ptr<reference::Model> model) {
  question = &make_shared_with_children<Question>();
  return std::make_unique<WatchedModel>(std::move(model));
}

void blame_running_model(const Signature& signature, const std::string& kind_of_death) {
  if (question == nullptr || !question->is_open) return;
  Case c;
  const bool has_case = question->size <= question->bytes.size() &&
                        decode({question->bytes.data(), question->size}, signature, c);
  throw model_fault("the rule fails" + (has_case ? " on " + to_text(signature, c) : "") + ": " +
                    (kind_of_death == "SIGVTALRM" ? "it never returns" : kind_of_death));
}

}  // namespace infercheck::worker

// A plain libFuzzer target. `infercheck export` appends an operator to a copy of this program. Its inputs are
// case text, so a corpus outlives the build and a crash file can be given to `infercheck replay`.
#include <sanitizer/common_interface_defs.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <utility>

#include "core/codec.h"
#include "core/text/print.h"
#include "fuzz/harness.h"
#include "host/runtime/sanitizer_options.h"
#include "properties/search/recorder.h"
#include "tool/protocol/bundle.h"
#include "tool/worker/channel.h"
#include "tool/worker/library.h"

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv, int (*test)(const std::uint8_t*, std::size_t));

namespace infercheck::worker {
namespace {

/// The variants of a case are drawn at random, so one that is read from a file gets many draws.
constexpr int kTrialsOfAStoredInput = 64;

/// SIGABRT belongs to the guard while the operator runs, and to libFuzzer, which saves the input, on a
/// finding.
struct sigaction other_abort_action;

void swap_abort_actions() {
  const struct sigaction next = other_abort_action;
  sigaction(SIGABRT, &next, &other_abort_action);
}

/// In the sanitizers' form, by which ClusterFuzz tells crashes apart.
void print_stack(const std::vector<std::uintptr_t>& stack) {
  int depth = 0;
  for (const std::uintptr_t address : stack) {
    if (offsets_in_library({address}).empty()) continue;
    std::array<char, 8192> frames{};
    // NOLINTNEXTLINE(*-int-to-ptr): it expects a return address
    __sanitizer_symbolize_pc(reinterpret_cast<void*>(address + 1), "%p %F %L", frames.data(),
                             frames.size() - 2);
    // One for each inlined call, end to end.
    for (const char* frame = frames.data(); *frame != '\0'; frame += std::strlen(frame) + 1)
      std::fprintf(stderr, "    #%d %s\n", depth++, frame);
  }
}

[[noreturn]] void fail(const TracedFinding& found) {
  std::fprintf(stderr, "infercheck: %s", to_text(found.finding).c_str());
  print_stack(found.stack);
  swap_abort_actions();
  std::abort();
}

class Fuzzer {
 public:
  Fuzzer(const protocol::Job& job, std::uint64_t seed)
      : loaded_(job),
        recorder_(loaded_.target(),
                  [&job](const TracedFinding& found) {
                    if (found.finding.severity == Severity::error &&
                        find_allowance(job.allowances, found.finding.cause) == nullptr)
                      fail(found);
                  }),
        explorer_(loaded_.target(), seed, tally_, &recorder_),
        harness_(loaded_.target(), explorer_, seed),
        bytes_(fuzz::Harness::kMaxInput) {}

  void test(std::string_view text) {
    const bool was_mutated = std::exchange(is_untested_, false) && text == text_;
    read(text);
    for (int trial = 0; trial < (was_mutated ? 1 : kTrialsOfAStoredInput); ++trial)
      harness_.test({bytes_.data(), size_});
  }

  std::size_t mutate(std::span<std::uint8_t> buffer, std::size_t size) {
    read({reinterpret_cast<const char*>(buffer.data()), size});
    size_ = harness_.mutate(bytes_, size_);
    is_untested_ = true;
    text_ = decode({bytes_.data(), size_}, loaded_.signature(), case_)
                ? to_text(loaded_.signature(), case_) + "\n"
                : "";
    if (text_.empty() || text_.size() > buffer.size()) return size;
    std::ranges::copy(text_, buffer.begin());
    return text_.size();
  }

 private:
  void read(std::string_view text) {
    if (text == text_) return;
    text_ = text;
    const std::optional<Case> c = loaded_.try_to_read(text.substr(0, text.find_first_of("\r\n")));
    size_ = c ? encode(*c, bytes_) : 0;
  }

  Loaded loaded_;
  properties::Tally tally_;
  properties::Recorder recorder_;
  properties::Explorer explorer_;
  fuzz::Harness harness_;
  /// The latest input in both forms.
  std::string text_;
  std::vector<std::uint8_t> bytes_;
  std::size_t size_ = 0;
  bool is_untested_ = false;
  Case case_;
};

Fuzzer* fuzzer = nullptr;

/// The harness makes its own choices, and follows libFuzzer's `-seed`.
std::uint64_t seed_among(std::span<char*> arguments) {
  constexpr std::string_view kFlag = "-seed=";
  std::uint64_t seed = 0;
  for (const char* argument : arguments) {
    if (std::string_view(argument).starts_with(kFlag))
      seed = std::strtoull(argument + kFlag.size(), nullptr, 10);
  }
  return seed != 0 ? seed : mix(std::time(nullptr), getpid());
}

}  // namespace
}  // namespace infercheck::worker

namespace worker = infercheck::worker;

extern "C" const char* __asan_default_options() { return INFERCHECK_ASAN_OPTIONS; }

// An abandoned call leaks.
extern "C" int __lsan_is_turned_off() { return 1; }

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  [[maybe_unused]] static const bool kSwapped = (worker::swap_abort_actions(), true);
  worker::fuzzer->test({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned /*seed*/) {
  return worker::fuzzer->mutate({data, max_size}, size);
}

int main(int argc, char** argv) {
  try {
    const std::string file = worker::read_binary("/proc/self/exe");
    infercheck::protocol::Bundle bundle = infercheck::protocol::parse_bundle(file);
    bundle.job.library = worker::hold_in_memory(bundle.library);
    worker::Fuzzer fuzzer(bundle.job, worker::seed_among({argv, argv + argc}));
    worker::fuzzer = &fuzzer;
    worker::swap_abort_actions();
    std::exit(LLVMFuzzerRunDriver(&argc, &argv, LLVMFuzzerTestOneInput));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "infercheck: error: %s\n", error.what());
    return 2;
  }
}

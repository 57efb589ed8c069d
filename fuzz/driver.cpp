#include <cstdlib>
#include <string>

#include "fuzz/harness.h"

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv, int (*test)(const std::uint8_t*, std::size_t));

namespace infercheck::fuzz {
namespace {

Harness* running = nullptr;
const AfterExecution* after_execution = nullptr;

int test_one_input(const std::uint8_t* data, std::size_t size) {
  (*after_execution)(running->test({data, size}));
  return 0;
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned /*seed*/) {
  return running->mutate({data, max_size}, size);
}

void run_libfuzzer(Harness& harness, std::uint64_t seed, const AfterExecution& after) {
  running = &harness;
  after_execution = &after;
  // The guard handles crashes, hangs and memory, and the harness follows comparisons itself. A seed of 0
  // would mean the clock.
  std::vector<std::string> words{"infercheck",
                                 "-seed=" + std::to_string(seed % INT32_MAX + 1),
                                 "-max_len=" + std::to_string(Harness::kMaxInput),
                                 "-len_control=0",
                                 "-entropic=0",
                                 "-purge_allocator_interval=-1",
                                 "-verbosity=0",
                                 "-use_cmp=0",
                                 "-use_memmem=0",
                                 "-timeout=0",
                                 "-rss_limit_mb=0",
                                 "-malloc_limit_mb=0",
                                 "-detect_leaks=0",
                                 "-report_slow_units=1000000",
                                 "-handle_segv=0",
                                 "-handle_bus=0",
                                 "-handle_abrt=0",
                                 "-handle_ill=0",
                                 "-handle_fpe=0",
                                 "-handle_int=0",
                                 "-handle_term=0",
                                 "-handle_xfsz=0"};
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  int argc = static_cast<int>(arguments.size());
  arguments.push_back(nullptr);
  char** argv = arguments.data();
  std::exit(LLVMFuzzerRunDriver(&argc, &argv, test_one_input));
}

}  // namespace infercheck::fuzz

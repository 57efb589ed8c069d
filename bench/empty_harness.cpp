#include <cstddef>
#include <cstdint>

// libFuzzer with nothing to do: no harness can run faster.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* /*data*/, std::size_t /*size*/) { return 0; }

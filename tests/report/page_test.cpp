#include <gmock/gmock.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "../system/scratch_folder.h"
#include "sample_run.h"
#include "tool/report/formats.h"
#include "tool/system/process.h"

namespace infercheck::report {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Uses the page as a reader would, and leaves what it saw as the whole document.
constexpr std::string_view kReader = R"js(<script>
const seen = {};
const find = (selector) => document.querySelector(selector);
const note = (name) => (seen[name] = document.body.innerText);
const after = (target, event, action) =>
  new Promise((done) => { target.addEventListener(event, done, { once: true }); action(); });
const follow = (text) => after(window, "hashchange", () =>
  [...document.links].find((a) => a.textContent.startsWith(text)).click());
const enter = (selector, value, event) => { find(selector).value = value; find(selector).dispatchEvent(new Event(event)); };
const cards = () => document.querySelectorAll(".finding").length;
(async () => {
  note("overview");
  await follow("Findings");
  seen.cards = [cards()];
  find("main .more").click();
  seen.cards.push(cards());
  enter("input", "F1", "input");
  await after(find(".finding details"), "toggle", () => find(".finding details summary").click());
  note("finding");
  seen.site = find(".site").textContent;
  seen.images = document.images.length;
  enter("input", "", "input");
  enter("[name=status]", "known", "change");
  seen.cards.push(cards());
  for (const tab of ["Conformance", "Coverage", "Latency", "Fuzzing"]) { await follow(tab); note(tab); }
  seen.curve = find("polyline").getAttribute("points");
  await follow("Operators");
  enter("input", "broken", "input");
  await follow("Broken");
  note("Broken");
})().catch((error) => (seen.error = error.stack)).then(() => {
  document.documentElement.textContent = JSON.stringify(seen).replace(/[&<>\xa0]/g,
    (c) => "\\u00" + c.charCodeAt(0).toString(16));
});
</script>)js";

nlohmann::json read_in_browser(const RunResult& run) {
  const ScratchFolder scratch;
  const std::string page = scratch.path() / "report.html";
  system::write_cache_file(page, render_html({run}) + std::string(kReader));
  std::vector<std::string> arguments{"chromium",
                                     "--headless",
                                     "--disable-gpu",
                                     "--disable-quic",
                                     "--no-first-run",
                                     "--disable-background-networking",
                                     "--disable-component-update",
                                     "--disable-sync",
                                     "--host-resolver-rules=MAP * ~NOTFOUND",
                                     "--user-data-dir=" + (scratch.path() / "profile").string(),
                                     "--virtual-time-budget=10000",
                                     "--dump-dom",
                                     "file://" + page};
  if (geteuid() == 0) arguments.emplace_back("--no-sandbox");
  const system::Completion browser = system::run({.arguments = arguments, .timeout_seconds = 120});
  const std::size_t start = browser.output.find(">{");
  if (start == std::string::npos) throw std::runtime_error("chromium showed no result: " + browser.errors);
  return nlohmann::json::parse(browser.output.substr(start + 1, browser.output.rfind('}') - start));
}

TEST(Page, AReaderCanReachEverythingInABrowser) {
  RunResult run = large_run(120);
  run.problems = {kAwkward};
  const nlohmann::json seen = read_in_browser(run);
  ASSERT_EQ(seen.value("error", ""), "");
  const auto text = [&](const char* name) { return seen.at(name).get<std::string>(); };
  EXPECT_THAT(text("overview"),
              AllOf(HasSubstr("Incomplete: 1 problem"), HasSubstr("does not compile  1  Broken"),
                    HasSubstr("Hiding dims, a rank or a constant")));
  EXPECT_EQ(seen.at("cards").dump(), "[50,100,1]");
  EXPECT_THAT(text("finding"),
              AllOf(HasSubstr("1 of 125 findings"), HasSubstr("y is wrong </script><img src=x>]]>&amp;"),
                    HasSubstr("\\u001b�形"), HasSubstr("Cat(x=int8[3])"), HasSubstr("TEST(CatInfercheck"),
                    HasSubstr("infercheck infer --src ops/cat/cat.cpp 'Cat(x=int8[-1])'")));
  EXPECT_EQ(seen.at("images"), 0);
  EXPECT_EQ(text("site"), "75sum += dim;");
  EXPECT_THAT(text("Conformance"), HasSubstr("same_rank\tthe ranks are equal\t1,500\t500\tno fault found"));
  EXPECT_THAT(text("Coverage"), HasSubstr("return never;"));
  EXPECT_THAT(text("Latency"), HasSubstr("2.10× slower"));
  EXPECT_THAT(text("Fuzzing"), HasSubstr("Edges covered 3,630"));
  EXPECT_THAT(text("curve"), AllOf(HasSubstr("540,"), Not(HasSubstr("NaN"))));
  EXPECT_THAT(text("Broken"), HasSubstr("Broken not checked"));
}

}  // namespace
}  // namespace infercheck::report

#include "tool/report/progress.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "core/text/escape.h"
#include "tool/report/terminal.h"

namespace infercheck::report {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void draw(std::string_view line) { std::fputs(fmt::format("{}{}", kEraseLine, line).c_str(), stderr); }

}  // namespace

std::string render_progress(std::string_view title, double fraction, std::string_view detail,
                            std::size_t width) {
  constexpr std::size_t kCells = 24;
  const double done = fraction > 0 ? std::min(fraction, 1.0) : 0;
  const std::string bar(static_cast<std::size_t>(done * kCells), '=');
  const std::string line = escape_controls(
      fmt::format("{} [{:<{}}] {:>3}% {}", title, bar, kCells, static_cast<int>(done * 100), detail));
  // A line that wraps cannot be erased. No character is wider than it has bytes.
  std::string_view shown = first_characters(line, width - 1);
  while (shown.size() >= width) shown = first_characters(shown, count_characters(shown) - 1);
  return std::string(shown);
}

ProgressBar::ProgressBar(std::string title)
    : title_(std::move(title)), visible_(can_steer_terminal(STDERR_FILENO)) {
  update(0, "");
}

ProgressBar::~ProgressBar() {
  if (visible_) draw("");
}

void ProgressBar::update(double fraction, std::string_view detail) {
  if (!visible_) return;
  const std::scoped_lock lock(mutex_);
  draw(render_progress(title_, fraction, detail, terminal_width()));
}

}  // namespace infercheck::report

#include "charts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace ockham::cli {
namespace {

/// A multiple of `step` with just the digits that tell it from the next, as in 0.25 or 300k.
std::string tick_label(double value, double step) {
    if (value == 0) return "0";
    const int power = static_cast<int>(std::floor(std::log10(step) + 1e-9));
    const char* sign = value < 0 ? "−" : "";
    const double size = std::abs(value);
    if (power < -5 || power > 8) return fmt::format("{}{:.6g}", sign, size);
    if (power >= 5 && size >= 1e6) return fmt::format("{}{:g}M", sign, size / 1e6);
    if (power >= 3) return fmt::format("{}{:.0f}k", sign, size / 1e3);
    return fmt::format("{}{:.{}f}", sign, size, std::max(0, -power));
}

/// The size of a plot on a narrow screen, in pixels. Names that are apart there are apart anywhere.
constexpr double least_width = 280, plot_height = 240;

struct Box {
    double left, top, right, bottom;

    bool meets(const Box& other) const {
        return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
    }
};

Box box_around(Point percent, double half_width, double half_height, Point shift = {}) {
    const double x = percent.x * least_width / 100 + shift.x,
                 y = percent.y * plot_height / 100 + shift.y;
    return {x - half_width, y - half_height, x + half_width, y + half_height};
}

}  // namespace

Axis Axis::linear(double low, double high) {
    const double size = std::max(std::abs(low), std::abs(high));
    if (!(high - low > 1e-12 * size)) {
        high += size > 0 ? size / 10 : 1;
        low -= size / 10;
    }
    const double rough = (high - low) / 6.5, decade = std::pow(10, std::floor(std::log10(rough)));
    double step = decade;
    for (const double factor : {2.0, 5.0, 10.0}) {
        if (step < rough) step = factor * decade;
    }
    Axis axis;
    const double margin = (high - low) / 30;
    axis.low_ = low == 0 ? 0 : low - margin;
    axis.high_ = high + margin;
    for (int i = 0; i < 8; ++i) {
        const double tick = (std::ceil(axis.low_ / step) + i) * step;
        if (tick <= axis.high_) axis.ticks_.emplace_back(tick, tick_label(tick, step));
    }
    return axis;
}

Axis Axis::logarithmic(double high) {
    Axis axis;
    axis.logarithmic_ = true;
    axis.low_ = 0.6;
    axis.high_ = std::max(10.0, 2 * high);
    for (int power = 0; std::pow(10, power) <= axis.high_; ++power) {
        const double tick = std::pow(10, power);
        axis.ticks_.emplace_back(tick, tick_label(tick, tick));
    }
    return axis;
}

Axis Axis::decades(double low, double high) {
    const double first = std::log10(low), last = std::log10(high);
    if (last - first < 1.5) return linear(low, high);
    Axis axis;
    axis.logarithmic_ = true;
    axis.low_ = std::pow(10, first - (last - first) / 30);
    axis.high_ = std::pow(10, last + (last - first) / 30);
    const int step = static_cast<int>((last - first) / 7) + 1;
    for (int power = static_cast<int>(std::ceil(std::log10(axis.low_)));
         power <= std::log10(axis.high_); power += step) {
        const double tick = std::pow(10, power);
        axis.ticks_.emplace_back(tick, tick_label(tick, tick));
    }
    return axis;
}

double Axis::value_at(double place) const {
    return logarithmic_ ? low_ * std::pow(high_ / low_, place / 100)
                        : std::lerp(low_, high_, place / 100);
}

double Axis::percent(double value) const {
    const double held = std::clamp(value, low_, high_);
    return logarithmic_ ? 100 * std::log(held / low_) / std::log(high_ / low_)
                        : 100 * (held - low_) / (high_ - low_);
}

void Plot::line(Point from, Point to, std::string_view style) {
    marks_ += html(R"(<line class="{}" x1="{:.2f}%" y1="{:.1f}%" x2="{:.2f}%" y2="{:.1f}%"/>)",
                   style, x_.percent(from.x), 100 - y_.percent(from.y), x_.percent(to.x),
                   100 - y_.percent(to.y));
}

void Plot::scatter(const std::vector<Point>& points, std::string_view style) {
    const std::size_t count = std::min<std::size_t>(points.size(), 2000);
    const bool crowded = count > 400;
    Html dots;
    for (std::size_t i = 0; i < count; ++i) {
        const Point& point = points[i * points.size() / count];
        dots += html(R"(<circle cx="{:.2f}%" cy="{:.1f}%" r="{}"/>)", x_.percent(point.x),
                     100 - y_.percent(point.y), crowded ? 2 : 3);
    }
    marks_ += html(R"(<g class="cloud{}{}" fill-opacity="{}">{}</g>)", style.empty() ? "" : " ",
                   style, crowded ? 0.3 : 0.55, dots);
}

std::string Plot::steps_through(const std::vector<Point>& points, bool breaks) const {
    std::string steps;
    char verb = 'M';
    for (const Point& point : points) {
        if (std::isfinite(point.y)) {
            steps += fmt::format("{}{:.2f} {:.2f}", std::exchange(verb, 'L'), x_.percent(point.x),
                                 100 - y_.percent(point.y));
        } else if (breaks) {
            verb = 'M';
        }
    }
    return steps;
}

void Plot::shape(const std::string& steps, std::string_view style) {
    // A path takes no percentages, so it gets a stretched view box of its own.
    marks_ += html(R"(<svg viewBox="0 0 100 100" preserveAspectRatio="none">)"
                   R"(<path class="{}" d="{}"/></svg>)",
                   style, steps);
}

void Plot::path(const std::vector<Point>& points, std::string_view style) {
    shape(steps_through(points, true), style);
}

void Plot::band(const std::vector<Point>& lower, const std::vector<Point>& upper,
                std::string_view style) {
    std::vector<Point> outline = lower;
    outline.insert(outline.end(), upper.rbegin(), upper.rend());
    shape(steps_through(outline, false), style);
}

void Plot::named_dot(Point at, const std::string& name, std::string_view style) {
    const Point place{x_.percent(at.x), 100 - y_.percent(at.y)};
    // Earlier dots are drawn last, on top.
    dots_ =
        html(R"(<circle class="{}" cx="{:.1f}%" cy="{:.1f}%" r="5"><title>{}</title></circle>{})",
             style, place.x, place.y, name, dots_);
    const auto touching = std::ranges::find_if(names_, [&](const Name& other) {
        return box_around(other.at, 3, 3).meets(box_around(place, 3, 3));
    });
    if (touching != names_.end()) {
        ++touching->others;
    } else {
        names_.push_back({place, name});
    }
}

Html Plot::names() const {
    std::vector<Box> taken;
    taken.reserve(2 * names_.size());
    for (const Name& name : names_) taken.push_back(box_around(name.at, 5, 5));
    Html texts;
    for (const Name& name : names_) {
        const std::string text =
            name.others > 0 ? fmt::format("{} +{}", name.text, name.others) : name.text;
        const double half = 3.1 * static_cast<double>(text.size());
        const std::array<Point, 10> shifts = {{{0, 14},
                                               {0, -14},
                                               {half + 8, 0},
                                               {-half - 8, 0},
                                               {half, 14},
                                               {-half, 14},
                                               {half, -14},
                                               {-half, -14},
                                               {0, 27},
                                               {0, -27}}};
        const auto clashes = [&](Point shift) {
            const Box box = box_around(name.at, half, 6, shift);
            const bool outside =
                box.left < 0 || box.right > least_width + 10 || box.bottom > plot_height;
            return outside +
                   std::ranges::count_if(taken, [&](const Box& b) { return b.meets(box); });
        };
        const Point shift = std::ranges::min(shifts, {}, clashes);
        taken.push_back(box_around(name.at, half, 6, shift));
        texts +=
            html(R"(<text class="name" x="{:.1f}%" y="{:.1f}%" dx="{:.0f}" dy="{:.0f}">{}</text>)",
                 name.at.x, name.at.y, shift.x, shift.y + 4, text);
    }
    return texts;
}

Html Plot::draw(std::string_view x_title, std::string_view y_title) const {
    Html grid;
    std::size_t widest = 3;
    for (const auto& [tick, label] : y_.ticks()) {
        grid += html(R"(<line class="grid" x2="100%" y1="{0:.1f}%" y2="{0:.1f}%"/>)"
                     R"(<text class="y" x="-8" y="{0:.1f}%" dy="4">{1}</text>)",
                     100 - y_.percent(tick), label);
        widest = std::max(widest, label.size());
    }
    for (const auto& [tick, label] : x_.ticks()) {
        grid += html(R"(<line class="grid" x1="{0:.1f}%" x2="{0:.1f}%" y2="100%"/>)"
                     R"(<text x="{0:.1f}%" y="100%" dy="17">{1}</text>)",
                     x_.percent(tick), label);
    }
    return html(R"(<div class="plot"><p>{0}</p><div style="padding-left:{2}px">)"
                R"(<svg role="img" aria-label="{0} against {1}">{3}{4}{5}{6}</svg>)"
                "<p>{1}</p></div></div>\n",
                y_title, x_title, 10 + 7 * widest, grid, marks_, dots_, names());
}

Html bar(const Axis& axis, double value, double error) {
    Html marks = html(R"(<rect y="3" width="{:.1f}%" height="14" rx="2"/>)", axis.percent(value));
    if (std::isfinite(error) && value <= axis.high()) {
        marks += html(R"(<line x1="{0:.1f}%" x2="{1:.1f}%" y1="10" y2="10"/>)"
                      R"(<line x1="{0:.1f}%" x2="{0:.1f}%" y1="6" y2="14"/>)"
                      R"(<line x1="{1:.1f}%" x2="{1:.1f}%" y1="6" y2="14"/>)",
                      axis.percent(value - error), axis.percent(value + error));
    }
    if (value > axis.high())
        marks += html(R"(<text class="y" x="99%" y="14">off the scale</text>)");
    return html(R"(<svg class="bar" aria-hidden="true">{}</svg>)", marks);
}

Html dot(const Axis& axis, double value, double lower, double upper) {
    Html marks = html(R"(<line class="track" x2="100%" y1="10" y2="10"/>)");
    if (lower <= upper) {
        marks += html(R"(<line class="span" x1="{:.1f}%" x2="{:.1f}%" y1="10" y2="10"/>)",
                      axis.percent(lower), axis.percent(upper));
    }
    return html(
        R"(<svg class="bar" aria-hidden="true">{}<circle class="chosen" cx="{:.1f}%" cy="10" r="4"/></svg>)",
        marks, axis.percent(value));
}

Html bar_scale(const Axis& axis) {
    Html ticks;
    for (const auto& [tick, label] : axis.ticks()) {
        ticks += html(R"(<text x="{:.1f}%" y="15">{}</text>)", axis.percent(tick), label);
    }
    return html(R"(<svg class="bar scale" aria-hidden="true">{}</svg>)", ticks);
}

}  // namespace ockham::cli

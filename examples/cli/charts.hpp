#pragma once

// SVG charts whose coordinates are percentages. They stretch to any width while their text and
// dots keep their size, which a scaled view box would not allow.

#include "html.hpp"

#include <vector>

namespace ockham::cli {

/// A range of values with round ticks.
class Axis {
public:
    static Axis linear(double low, double high);
    /// For values of at least 1.
    static Axis logarithmic(double high);
    /// Logarithmic, for any values above 0.
    static Axis decades(double low, double high);

    /// Where a value lies, from 0 to 100. Values outside are held to the ends.
    double percent(double value) const;
    /// The value that lies there.
    double value_at(double place) const;
    double low() const { return low_; }
    double high() const { return high_; }
    const std::vector<std::pair<double, std::string>>& ticks() const { return ticks_; }

private:
    double low_ = 0, high_ = 1;
    bool logarithmic_ = false;
    std::vector<std::pair<double, std::string>> ticks_;
};

struct Point {
    double x = 0;
    double y = 0;
};

/// Marks between two axes. A `style` is a class of the report's style sheet.
class Plot {
public:
    Plot(Axis x, Axis y) : x_(std::move(x)), y_(std::move(y)) {}

    void line(Point from, Point to, std::string_view style);
    /// A faint dot for each point, or for an even selection of 2,000.
    void scatter(const std::vector<Point>& points, std::string_view style = {});
    /// A line through the points, which breaks where one is not finite.
    void path(const std::vector<Point>& points, std::string_view style);
    /// The area between two such lines.
    void band(const std::vector<Point>& lower, const std::vector<Point>& upper,
              std::string_view style);
    /// A dot with its name. Earlier names get the better places; a dot that touches a named one
    /// joins that name as "+1", and all show their own on hovering.
    void named_dot(Point at, const std::string& name, std::string_view style);

    Html draw(std::string_view x_title, std::string_view y_title) const;

private:
    struct Name {
        Point at;  // in percent
        std::string text;
        int others = 0;
    };

    Html names() const;
    std::string steps_through(const std::vector<Point>& points, bool breaks) const;
    void shape(const std::string& steps, std::string_view style);

    Axis x_, y_;
    Html marks_, dots_;
    std::vector<Name> names_;
};

/// For a table cell: a bar from 0 to `value`, with a whisker of ± `error` if that is a number.
Html bar(const Axis& axis, double value, double error);

/// For a table cell: a dot at `value`, on a line from `lower` to `upper` if those are numbers.
Html dot(const Axis& axis, double value, double lower, double upper);

/// The ticks of such bars, for the head of their column.
Html bar_scale(const Axis& axis);

}  // namespace ockham::cli

#pragma once

#include <ockham/core/detail/text.hpp>
#include <ockham/core/random.hpp>
#include <ockham/decide/input_search.hpp>
#include <ockham/io/forecaster.hpp>
#include <ockham/io/saved_model.hpp>

namespace ockham::detail {

/// The values that one input may take.
struct InputRange {
    /// Both are NaN for a column that never had a value.
    double low = 0, high = 0;
    bool whole = false;
    /// The codes of a categorical column.
    List<double> labels = {};

    /// Whether it is a number that may change.
    bool slides() const { return labels.empty() && low < high; }

    /// The allowed value that is nearest to `value`.
    double admit(double value) const {
        if (!labels.empty())
            return std::binary_search(labels.begin(), labels.end(), value) ? value : labels[0];
        if (!slides()) return low;
        return std::clamp(whole ? std::round(value) : value, low, high) + 0.0;  // never -0
    }

    double draw(Random& generator) const {
        if (!labels.empty()) return labels[generator.below(labels.size())];
        return admit(generator.uniform(low - slack(), high + slack()));
    }

    /// How far beyond its bounds a search may go, so that rounding favours no whole number.
    double slack() const { return whole ? 0.5 : 0; }

    /// What to try in place of `value`: every label, or a grid and the whole numbers beside it.
    List<double> alternatives(double value) const {
        if (!slides()) return labels;
        List<double> values =
            std::vector{high, admit(value - 2 * slack()), admit(value + 2 * slack())};
        for (int step = 0; step < 16; ++step)
            values.push_back(admit(low + (high - low) * step / 16));
        return values;
    }
};

/// The columns that a search sets, which are those that the model or its region reads, and the
/// range of each.
class InputSpace {
public:
    InputSpace(const SavedModel<>& saved, const Forecaster<>& forecaster,
               const InputSearch& search) {
        require(search.goal != Goal::aim || std::isfinite(search.aim), "aim is ", search.aim,
                ", but must be a finite number");
        const Schema& all = saved.model.schema();
        const List<InputRange> ranges = ranges_of(saved, search);
        List<char> used(all.size(), 0);
        for (const Column& column : forecaster.columns().columns()) used[all.find(column.name)] = 1;
        if (saved.region) {
            for (const Column& column : saved.region->columns().columns())
                used[all.find(column.name)] = 1;
        }
        std::vector<Column> columns;
        for (Index j = 0; j < all.size(); ++j) {
            if (used[j] == 0) continue;
            columns.push_back(all.column(j));
            ranges_.push_back(ranges[j]);
        }
        require(!columns.empty(),
                "the model predicts one value whatever its inputs, so none are best");
        columns_ = Schema(std::move(columns));
    }

    Index size() const { return ranges_.size(); }
    const Schema& columns() const { return columns_; }
    const InputRange& operator[](Index j) const { return ranges_[j]; }

    /// Points, each with a value for every column, as a table.
    Dataset<> table_of(const List<List<double>>& points) const {
        RowMatrix<double> rows(points.size(), size());
        for (Index i = 0; i < points.size(); ++i)
            std::copy(points[i].begin(), points[i].end(), &rows(i, 0));
        return Dataset<>::without_target(std::move(rows), columns_);
    }

private:
    static List<InputRange> ranges_of(const SavedModel<>& saved, const InputSearch& search) {
        const Schema& all = saved.model.schema();
        List<InputRange> ranges;
        for (Index j = 0; j < all.size(); ++j) {
            const Column& column = all.column(j);
            InputRange range{all.summary(j).low, all.summary(j).high,
                             saved.region && saved.region->is_whole(column.name)};
            for (Index code = 0; code < column.level_count(); ++code) {
                if (all.covers(j, static_cast<double>(code)))
                    range.labels.push_back(static_cast<double>(code));
            }
            ranges.push_back(std::move(range));
        }
        const auto numeric = [&](const std::string& name) -> InputRange& {
            const Index j = all.find(name);
            require(!all.column(j).categorical(), shown(name),
                    " holds labels, so it can only be fixed to one of them");
            return ranges[j];
        };
        for (const std::string& name : search.continuous) numeric(name).whole = false;
        for (const auto& [name, bounds] : search.bounds) {
            require(!search.fixed.contains(name), shown(name), " is both fixed and given bounds");
            set_bounds(name, bounds.first, bounds.second, numeric(name));
        }
        for (const auto& [name, value] : search.fixed) {
            if (const double* number = std::get_if<double>(&value)) {
                require(std::isfinite(*number), shown(name), " is fixed to ", *number,
                        ", which is not finite");
                numeric(name) = {*number, *number};
            } else {
                set_label(all.column(all.find(name)), std::get<std::string>(value),
                          ranges[all.find(name)]);
            }
        }
        return ranges;
    }

    static void set_bounds(const std::string& name, double low, double high, InputRange& range) {
        require(low <= high && high - low <= 1e300, "the bounds of ", shown(name), " are ", low,
                " and ", high, ", but must be finite, with the lower one first");
        range.low = range.whole ? std::ceil(low) : low;
        range.high = range.whole ? std::floor(high) : high;
        require(range.low <= range.high, shown(name),
                " held only whole numbers, and there is none from ", low, " to ", high,
                ": use the option continuous to allow fractions");
    }

    static void set_label(const Column& column, const std::string& label, InputRange& range) {
        require(column.categorical(), shown(column.name),
                " holds numbers, so it cannot be fixed to ", shown(label));
        std::string seen;
        for (Index count = 0; const double code : range.labels) {
            const std::string& level = column.levels[static_cast<std::size_t>(code)];
            if (level == label) {
                range.labels = {1, code};
                return;
            }
            if (++count <= 10) seen += (count > 1 ? ", " : "") + shown(level);
        }
        fail(shown(column.name), " never held the label ", shown(label), ", but ", seen,
             range.labels.size() > 10 ? " and others" : "");
    }

    Schema columns_;
    List<InputRange> ranges_;
};

}  // namespace ockham::detail

#include "curve_plots.hpp"

#include "charts.hpp"

#include <ockham/symbolic/curve_bands.hpp>

#include <map>

namespace ockham::cli {
namespace {

/// The rows that share their labels, and so one curve.
struct Series {
    std::string name;
    std::vector<Index> rows;
};

std::vector<Series> series_of(const FittedCurve& curve) {
    std::map<std::vector<std::size_t>, Series> found;
    for (Index i = 0; i < curve.rows.rows(); ++i) {
        std::vector<std::size_t> levels;
        std::vector<std::string_view> labels;
        for (const Index j : curve.inputs) {
            const Column& column = curve.rows.schema().column(j);
            if (!column.categorical()) continue;
            levels.push_back(static_cast<std::size_t>(curve.rows.features()(i, j)));
            labels.push_back(column.levels[levels.back()]);
        }
        Series& series = found[levels];
        if (series.rows.empty()) series.name = fmt::format("{}", fmt::join(labels, "/"));
        series.rows.push_back(i);
    }
    std::vector<Series> all;
    all.reserve(found.size());
    for (auto& [levels, series] : found) all.push_back(std::move(series));
    return all;
}

/// Logarithmic if an even scale would crowd half of the values into a twentieth of it, as it does
/// a dilution series. Its blank, at 0, is then drawn at the edge.
Axis axis_for(const Eigen::VectorXd& values) {
    const double low = values.minCoeff(), high = values.maxCoeff();
    const double least = (values.array() > 0).select(values, high).minCoeff();
    const bool crowded = 2 * (values.array() < high / 20).count() >= values.size();
    if (low < 0 || !crowded || high < 100 * least) return Axis::linear(low, high);
    return Axis::decades(low > 0 ? low : least / 3, high);
}

class CurvePlots {
public:
    explicit CurvePlots(const FittedCurve& curve)
        : curve_(curve),
          rows_(curve.rows),
          series_(series_of(curve)),
          fitted_(curve.model.predict(rows_)) {
        std::vector<Index> numeric = curve.inputs;
        std::erase_if(numeric, [&](Index j) { return rows_.schema().column(j).categorical(); });
        if (numeric.size() == 1) column_ = numeric[0];
        x_ = column_ ? Eigen::VectorXd(rows_.features().col(*column_)) : fitted_;
        across_ = axis_for(x_);
        x_title_ = column_ ? rows_.schema().column(*column_).name : "fitted " + rows_.target_name();
    }

    Html fit() const {
        const Eigen::VectorXd& y = rows_.target();
        Eigen::VectorXd reach = Eigen::VectorXd::Zero(y.size());
        if (curve_.statistics().error_bars) reach = rows_.weights().cwiseSqrt().cwiseInverse();
        double low = std::min((y - reach).minCoeff(), fitted_.minCoeff());
        double high = std::max((y + reach).maxCoeff(), fitted_.maxCoeff());
        const bool logarithmic = is_relative() && low > 0;
        const bool banded = column_ && has_bands(curve_.model);
        if (banded && !logarithmic) {
            // A band far wider than the data is cut off, lest it squeeze them flat.
            const Intervals band = prediction_band(curve_.model, rows_, curve_.level);
            const double room = (high - low) / 4;
            low = std::clamp(band.lower.minCoeff(), low - room, low);
            high = std::clamp(band.upper.maxCoeff(), high, high + room);
        }
        Plot plot(across_, logarithmic ? Axis::decades(low, high) : Axis::linear(low, high));
        if (!column_)
            plot.line({x_.minCoeff(), x_.minCoeff()}, {x_.maxCoeff(), x_.maxCoeff()}, "guide");
        for (std::size_t s = 0; column_ && s < series_.size(); ++s) draw_curve(plot, s, banded);
        draw_points(plot, y, reach);

        std::string hint = column_ ? "The points and the fitted curve."
                                   : "Each point against its fitted value; on the line they agree.";
        if (x_.minCoeff() < across_.low()) hint += " Those at 0 are drawn on the left edge.";
        if (banded) {
            hint += fmt::format(
                " The dark band is where the true curve lies, and the light one where a new "
                "measurement will, each at {:g}%.",
                100 * curve_.level);
        }
        return section("The fit", hint,
                       html(R"({}<div class="tall">{}</div>)", legend(),
                            plot.draw(x_title_, rows_.target_name())));
    }

    Html residuals() const {
        Eigen::VectorXd residuals = rows_.target() - fitted_;
        std::string title = "measured − fitted";
        if (is_relative()) {
            residuals = 100 * residuals.cwiseQuotient(fitted_.cwiseAbs());
            residuals = residuals.array().isFinite().select(residuals, 0);
            title += ", in % of fitted";
        }
        if (rows_.has_weights()) {
            residuals = residuals.cwiseProduct(rows_.weights().cwiseSqrt());
            title += curve_.statistics().error_bars ? ", in error bars" : ", times √weight";
        }
        const double largest = residuals.cwiseAbs().maxCoeff();
        Plot plot(across_, Axis::linear(-largest, largest));
        plot.line({across_.low(), 0}, {across_.high(), 0}, "guide");
        draw_points(plot, residuals, Eigen::VectorXd::Zero(residuals.size()));
        return section("Residuals",
                       "They should scatter evenly about 0. A wave or a funnel means that the "
                       "formula, or what was assumed of the noise, is wrong.",
                       plot.draw(x_title_, title));
    }

private:
    bool is_relative() const { return curve_.model.error_scale() == ErrorScale::relative; }
    static std::string colour(std::size_t s) { return fmt::format("series{}", s % 8); }

    Html legend() const {
        if (series_.size() == 1 || series_.size() > 8) return {};
        Html names;
        for (std::size_t s = 0; s < series_.size(); ++s)
            names += html(R"(<span class="{}">{}</span>)", colour(s), series_[s].name);
        return html(R"(<p class="legend">{}</p>)", names);
    }

    void draw_points(Plot& plot, const Eigen::VectorXd& y, const Eigen::VectorXd& reach) const {
        for (std::size_t s = 0; s < series_.size(); ++s) {
            std::vector<Point> points;
            for (const Index i : series_[s].rows) {
                points.push_back({x_[i], y[i]});
                if (reach[i] == 0 || rows_.rows() > 500) continue;
                plot.line({x_[i], y[i] - reach[i]}, {x_[i], y[i] + reach[i]},
                          "whisker " + colour(s));
            }
            plot.scatter(points, colour(s));
        }
    }

    void draw_curve(Plot& plot, std::size_t s, bool banded) const {
        // Enough points for a curve that turns as often as the rows can show.
        const Index count = std::clamp<Index>(4 * std::ssize(series_[s].rows), 400, 4000);
        RowMatrix<double> grid = rows_.features().row(series_[s].rows[0]).replicate(count, 1);
        const double first = across_.percent(x_.minCoeff()), last = across_.percent(x_.maxCoeff());
        for (Index k = 0; k < count; ++k) {
            const double along = static_cast<double>(k) / static_cast<double>(count - 1);
            grid(k, *column_) = across_.value_at(std::lerp(first, last, along));
        }
        const Eigen::VectorXd x = grid.col(*column_);
        const auto points = [&](const Eigen::VectorXd& y) {
            std::vector<Point> line;
            line.reserve(static_cast<std::size_t>(count));
            for (Index k = 0; k < count; ++k) line.push_back({x[k], y[k]});
            return line;
        };
        const auto data = Dataset<>::without_target(std::move(grid), rows_.schema());
        if (banded) {
            const Intervals outer = prediction_band(curve_.model, data, curve_.level);
            const Intervals inner = confidence_band(curve_.model, data, curve_.level);
            plot.band(points(outer.lower), points(outer.upper), "band " + colour(s));
            plot.band(points(inner.lower), points(inner.upper), "band inner " + colour(s));
        }
        plot.path(points(curve_.model.predict(data)), "fitted " + colour(s));
    }

    const FittedCurve& curve_;
    const Dataset<>& rows_;
    std::vector<Series> series_;
    Eigen::VectorXd fitted_, x_;
    std::optional<Index> column_;  // the one numeric input, if there is only one
    Axis across_;
    std::string x_title_;
};

}  // namespace

Html curve_plots(const FittedCurve& curve) {
    const CurvePlots plots(curve);
    return html("{}{}", plots.fit(), plots.residuals());
}

}  // namespace ockham::cli

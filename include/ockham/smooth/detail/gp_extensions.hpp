#pragma once

// Shears and warps: which are offered to the search, and whether the evidence is for them.

#include <ockham/smooth/detail/gp_newton.hpp>

namespace ockham::detail::kriging {

/// The numeric axes, from the one that matters most.
inline List<Index> ranked_axes(const Prior& prior) {
    List<Index> ranked = first_indices(prior.numeric);
    sort_by(ranked, [&](Index j) { return -prior.axes[j].scale; });
    return ranked;
}

/// Offers to add lesser axes to greater ones, so that the metric is a Cholesky factor. In a wide
/// table only its first rows fit in, which is a metric of low rank beside the diagonal.
inline void offer_shears(Setting& setting, Index points) {
    // A few dozen rows could be interpolated by any of so many metrics.
    const Index most = std::min<Index>(120, points * points / 200);
    const List<Index> ranked = ranked_axes(setting.prior);
    const auto scale = [&](Index j) { return setting.prior.axes[j].scale; };
    List<Shear>& shears = setting.prior.shears;
    const Index count = std::min(ranked.size(), most + 1);
    for (Index a = 0; a < count; ++a) {
        for (Index b = a + 1; b < count; ++b) shears.push_back({ranked[a], ranked[b]});
    }
    sort_by(shears,
            [&](const Shear& one) { return -scale(one.to) * scale(one.to) * scale(one.from); });
    shears.resize(std::min(shears.size(), most));
    for (Index k = 0; k < shears.size(); ++k) {
        // An axis that matters little by itself is expected to add somewhat less.
        const double ratio = scale(shears[k].from) / scale(shears[k].to);
        setting.parameters.push_back(
            {.role = Role::shear, .owner = k, .unit = std::pow(ratio, 0.25)});
    }
}

/// Offers a step between each two quintiles of the axes that matter most.
inline void offer_warps(Setting& setting, const RowMatrix<double>& standardized) {
    constexpr Index steps = 5;
    const Index most = std::min<Index>(60, standardized.rows() * standardized.rows() / 400);
    List<double> values(standardized.rows());
    Index offered = 0;
    for (const Index j : ranked_axes(setting.prior)) {
        if (offered + steps > most) break;
        for (Index i = 0; i < values.size(); ++i) values[i] = standardized(i, j);
        std::sort(values.begin(), values.end());
        const bool two_values = std::ranges::all_of(
            values, [&](double t) { return t == values.front() || t == values.back(); });
        List<WarpStep>& warp = setting.prior.axes[j].warp;
        for (Index k = 0; k < steps && !two_values; ++k) {
            const double low = values[(values.size() - 1) * k / steps];
            const double high = values[(values.size() - 1) * (k + 1) / steps];
            if (high == low) continue;
            setting.parameters.push_back({Role::warp, j, warp.size()});
            warp.push_back({(low + high) / 2, (high - low) / 2});
            ++offered;
        }
    }
}

/// The same point without the parameters of a role, which are all 0.
inline Trial without(const Trial& trial, Role role) {
    List<Index> kept = first_indices(trial.setting.parameters.size());
    std::erase_if(kept, [&](Index p) { return trial.setting.parameters[p].role == role; });
    Trial fewer{trial.setting, {trial.at.value, {}, RowMatrix<double>(kept.size(), kept.size())}};
    fewer.setting.remove(role);
    for (Index p = 0; p < kept.size(); ++p) {
        fewer.at.gradient.push_back(trial.at.gradient[kept[p]]);
        for (Index q = 0; q < kept.size(); ++q)
            fewer.at.curvature(p, q) = trial.at.curvature(kept[p], kept[q]);
    }
    return fewer;
}

/// Keeps the shears, and then the warps, only if they make the rows twenty times as likely. That is
/// a score test: it needs no more than the expansion at which they are all 0.
inline void keep_supported(Trial& trial) {
    for (int round = 0; round < 4; ++round) learn_deviations(trial);
    for (const Role role : {Role::shear, Role::warp}) {
        Trial fewer = without(trial, role);
        if (!(Laplace(trial).evidence - Laplace(fewer).evidence > 3)) trial = std::move(fewer);
    }
}

}  // namespace ockham::detail::kriging

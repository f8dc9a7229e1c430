#pragma once

#include <ockham/core/detail/order.hpp>
#include <ockham/symbolic/detail/groups.hpp>
#include <ockham/symbolic/detail/optimum.hpp>

namespace ockham::detail::symbolic::curve {

/// Fits a law with parameters for each group. The global search runs on one group's rows at a time,
/// where the formula has its plain structure, and a local descent then refines all groups jointly.
class GroupedSearch {
public:
    /// Its arguments must outlive it. `joint` and `given` are of the joint formula.
    GroupedSearch(const GroupedLaw& law, const Curve& joint, const Observations& rows,
                  const Vector& given, const Budget& budget, Random& generator)
        : law_(law),
          joint_(joint),
          rows_(rows),
          given_(given),
          budget_(budget),
          generator_(generator) {
        for (const Expression& indicator : law.groups.indicators) {
            List<Index> members;
            for (Index i = 0; i < rows.size(); ++i) {
                if (rows.x->value_of(indicator, i, joint.customs()) == 1) members.push_back(i);
            }
            parts_.push_back(rows.subset(members));
        }
    }

    Optimum operator()() {
        // The shared parameters are taken from all rows pooled, and from the largest groups alone.
        List<Index> largest = first_indices(law_.count());
        sort_by(largest, [&](Index g) { return -parts_[g].size(); });
        start_from(rows_, largest[0]);
        for (Index k = 0; k < std::min<Index>(largest.size(), 3); ++k)
            start_from(parts_[largest[k]], largest[k]);
        if (!best_.finite()) return {};
        descend_from(best_.values);

        best_ = canonical(joint_, rows_, polish(joint_, rows_, best_.values, budget_), given_);
        Vector values = best_.values;
        for (Index g = 0; g < law_.count(); ++g) {
            const Curve curve = own_curve(g, values);
            const Solution part = VariableProjection(curve, parts_[g]).solve(of_group(values, g));
            if (part.finite())
                put(canonical(curve, parts_[g], part, of_group(given_, g)), g, values);
        }
        Optimum result{VariableProjection(joint_, rows_).solve(values), rows_};
        result.converged = best_.converged;
        return result;
    }

private:
    Vector of_group(const Vector& joint, Index g) const {
        Vector values(law_.own.size());
        for (Index k = 0; k < values.size(); ++k) values[k] = joint[law_.position(k, g)];
        return values;
    }

    void put(const Solution& part, Index g, Vector& joint) const {
        for (Index k = 0; k < part.values.size(); ++k) joint[law_.position(k, g)] = part.values[k];
    }

    Curve curve_of(Index g) const {
        return {law_.shape, joint_.customs(), of_group(joint_.low(), g),
                of_group(joint_.high(), g)};
    }

    /// The law in group g's own parameters, with the shared ones held at their `joint` values.
    Curve own_curve(Index g, const Vector& joint) const {
        List<Index> shared = first_indices(law_.own.size());
        std::erase_if(shared, [&](Index k) { return law_.own[k]; });
        return curve_of(g).holding(shared, of_group(joint, g));
    }

    void start_from(const Observations& rows, Index g) {
        const Solution alone =
            find_optimum(curve_of(g), rows, of_group(given_, g), budget_.scaled(0.2), generator_);
        if (!alone.finite()) return;
        Vector values(joint_.size());
        for (Index other = 0; other < law_.count(); ++other) put(alone, other, values);
        descend_from(joint_.clamped(values));
    }

    void descend_from(Vector values) {
        const Budget each = budget_.scaled(0.25 / static_cast<double>(law_.count()));
        for (Index g = 0; g < law_.count(); ++g) {
            const Curve curve = own_curve(g, values);
            VariableProjection problem(curve, parts_[g]);
            Solution part = problem.solve(of_group(values, g));
            Solution found =
                search_globally(curve, parts_[g], of_group(given_, g), each, generator_);
            for (Solution* start : {&part, &found})
                *start = levenberg_marquardt(problem, std::move(*start), {25, 1e-4});
            put(found.error < part.error ? found : part, g, values);
        }
        VariableProjection problem(joint_, rows_);
        Solution end = levenberg_marquardt(problem, problem.solve(values), {40, 1e-7, best_.error});
        if (end.error < best_.error) best_ = std::move(end);
    }

    const GroupedLaw& law_;
    const Curve& joint_;
    const Observations& rows_;
    const Vector& given_;
    Budget budget_;
    Random& generator_;
    List<Observations> parts_;
    Solution best_;
};

}  // namespace ockham::detail::symbolic::curve

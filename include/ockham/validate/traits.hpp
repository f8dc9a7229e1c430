#pragma once

// How the record of tuning, the log scale and a blend are saved, loaded, shown and exported.

#include <ockham/family/traits.hpp>
#include <ockham/validate/blend_model.hpp>
#include <ockham/validate/log_scale.hpp>
#include <ockham/validate/tuned.hpp>

namespace ockham {
namespace detail {

inline Fields save_score(const Score& score) {
    return {{"value", score.value}, {"standard_error", score.standard_error}};
}

inline Score load_score(const FieldReader& score) {
    return {score["value"].number(), score["standard_error"].number()};
}

}  // namespace detail

template <>
struct StageTraits<Tuning> {
    static constexpr const char* kind = "tuned";

    static Fields save(const Tuning& tuning) {
        return {{"chosen", tuning.chosen}, {"scores", list_of(tuning.scores, detail::save_score)}};
    }

    /// A record is loaded around the model of the stages after it.
    template <Real T>
    static AnyModel<T> load(const FieldReader& stage, const Schema& /*columns*/,
                            const AnyModel<T>& rest) {
        return detail::TunedResult<T>(
            rest, {stage["chosen"].whole(), stage["scores"].each(detail::load_score)});
    }

    static void show(const Tuning& tuning, ModelView& view) {
        view.chosen_by_target = true;
        view.steps.push_back(
            detail::concatenated("Its settings were chosen among ",
                                 detail::counted(std::ssize(tuning.scores), "candidate"), "."));
    }
};

template <Real T>
struct StageTraits<LogScaleModel<T>> {
    using M = LogScaleModel<T>;
    static constexpr const char* kind = "log_scale";

    static std::vector<AnyModel<T>> wrapped(const M& model) { return {model.model()}; }
    static std::vector<Index> columns_read(const M& /*model*/) { return {}; }
    static Index size(const M& /*model*/) { return 1; }
    static Fields save(const M& model) {
        Fields stage = {{"factor", model.factor()}, {"shift", model.shift()}};
        if (std::isfinite(model.knee())) stage.push_back({"knee", model.knee()});
        return stage;
    }

    static M load(const FieldReader& stage, const Schema& /*columns*/,
                  const std::vector<AnyModel<T>>& inner) {
        detail::require(inner.size() == 1, "the log scale wraps ", inner.size(),
                        " models, but must wrap one");
        return {inner[0], stage["factor"].number(), stage["shift"].number(),
                stage.has("knee") ? stage["knee"].number() : detail::infinity};
    }

    static void show(const M& model, ModelView& view) {
        view.fields += save(model);
        view.add_line("It predicts ", model.factor(), " × exp(m)",
                      model.shift() != 0 ? detail::concatenated(" - ", model.shift()) : "",
                      ", where m is this model of the logarithm.");
        if (std::isfinite(model.knee()))
            view.add_line("Past m = ", model.knee(), " it grows linearly.");
    }

    static c99::Expr to_c(c99::Program& code, const M& model, const c99::Cells& /*cells*/,
                          const c99::Cells& inner) {
        const auto exponential = [](const c99::Expr& power) {
            return call("exp", power, [](auto x) { return std::exp(x); });
        };
        const c99::Expr m = code.let(inner[0]);
        c99::Expr scaled = exponential(m) * model.factor();
        if (const double knee = model.knee(); std::isfinite(knee)) {
            const c99::Expr held = code.let(choose(exceeds(m, knee), code.constant(knee), m));
            scaled = exponential(held) * (m - held + 1) * model.factor();
        }
        return model.shift() != 0 ? scaled - model.shift() : scaled;
    }
};

template <Real T>
struct StageTraits<BlendModel<T>> {
    using M = BlendModel<T>;
    using Member = typename M::Member;
    static constexpr const char* kind = "blend";

    static std::vector<AnyModel<T>> wrapped(const M& model) {
        std::vector<AnyModel<T>> models;
        for (const Member& member : model.members()) models.push_back(member.model);
        return models;
    }

    static std::vector<Index> columns_read(const M& /*model*/) { return {}; }
    static Index size(const M& model) { return std::ssize(model.members()); }

    static Fields save(const M& model) {
        return {
            {"names", list_of(model.members(), [](const Member& member) { return member.name; })},
            {"weights",
             list_of(model.members(), [](const Member& member) { return member.weight; })}};
    }

    static M load(const FieldReader& stage, const Schema& columns,
                  const std::vector<AnyModel<T>>& inner) {
        stage["names"].require_size(std::ssize(inner));
        const Eigen::VectorXd weights = stage["weights"].finite(std::ssize(inner));
        std::vector<Member> members;
        for (const std::string& name : stage["names"].each(&FieldReader::text))
            members.push_back({name, weights[std::ssize(members)], inner[members.size()]});
        return {columns, std::move(members)};
    }

    static void show(const M& model, ModelView& view) {
        view.fields += save(model);
        view.add_line("It is a weighted mean of these models, which follow in this order:");
        for (const Member& member : model.members())
            view.add_line(detail::right_aligned(detail::with_decimals(100 * member.weight, 0), 6),
                          "%  ", member.name);
    }

    static c99::Expr to_c(c99::Program& code, const M& model, const c99::Cells& /*cells*/,
                          const c99::Cells& inner) {
        c99::Expr sum = code.variable(code.constant(0));
        for (Index k = 0; const Member& member : model.members())
            code.add(sum, inner[k++] * member.weight);
        return sum;
    }
};

}  // namespace ockham

#include "families.hpp"

#include <ockham/compare/explain.hpp>
#include <ockham/prepare/impute.hpp>
#include <ockham/validate/blend_model.hpp>

namespace ockham::cli {

const Candidate<>& find_family(const std::vector<Candidate<>>& families, const std::string& name) {
    std::string names;
    for (const Candidate<>& family : families) {
        if (family.family == name) return family;
        names.append(names.empty() ? "" : ", ").append(family.family);
    }
    fail("there is no model called '", name, "': choose from ", names);
}

std::string describe_fit(const Candidate<>& family, const AnyModel<>& model) {
    const std::string settings = family.settings_of(model);
    return family.description +
           (model.find<LogScaleModel<double>>() != nullptr ? ", on the log scale" : "") +
           (settings.empty() ? "" : ", " + settings);
}

std::string scale_of(const AnyModel<>& model) {
    const auto* blend = model.find<BlendModel<double>>();
    if (blend == nullptr) return model.find<LogScaleModel<double>>() != nullptr ? "log" : "linear";
    std::string first = scale_of(blend->members().front().model);
    for (const auto& member : blend->members()) {
        if (scale_of(member.model) != first) return "mixed";
    }
    return first;
}

OwnFit::OwnFit(const AnyModel<>& whole, const Dataset<>& given)
    : model(Candidate<>::own_model(whole)), rows(given) {
    if (const auto* imputer = whole.find<ImputeModel<double>>()) rows = imputer->transform(rows);
    const auto* logged = whole.find<LogScaleModel<double>>();
    if (logged == nullptr) return;
    log_scale = *logged;
    const std::string added = logged->shift() != 0 ? fmt::format(" + {}", logged->shift()) : "";
    rows = rows.with_target((rows.target().array() + logged->shift()).log(),
                            fmt::format("log({}{})", rows.target_name(), added));
}

std::string OwnFit::formula_text(bool rounded) const {
    std::string own = rounded ? readable_formula(*formula(), rows).text() : formula()->formula();
    if (!log_scale) return own;
    const std::string factor =
        rounded ? fmt::format("{:.4g}", log_scale->factor()) : fmt::to_string(log_scale->factor());
    return fmt::format("{}exp({}){}", factor == "1" ? "" : factor + "*", own,
                       log_scale->shift() != 0 ? fmt::format(" - {}", log_scale->shift()) : "");
}

}  // namespace ockham::cli

#pragma once

#include <memory>
#include <typeinfo>
#include <vector>

namespace ockham::detail {

/// The `Traits` of a user's model, which no list knows. See family/detail/model_stage.hpp.
struct OwnTraits {
    virtual ~OwnTraits() = default;
};

template <class M>
std::shared_ptr<const OwnTraits> own_traits_of(const M& model);

/// One link of the chain that every model unfolds into: steps and records of choices, and then the
/// model that predicts. It points into the model, and has forgotten its type.
class Stage {
public:
    template <class Part>
    static Stage of(const Part& part) {
        Stage stage(&typeid(Part), &part);
        if constexpr (requires { Part::Traits::kind; }) stage.own_traits_ = own_traits_of(part);
        return stage;
    }

    /// The part if it is exactly a `Part`, or else null.
    template <class Part>
    const Part* as() const {
        return *type_ == typeid(Part) ? static_cast<const Part*>(part_) : nullptr;
    }

    /// Null unless the part has `Traits` of its own.
    const OwnTraits* own_traits() const { return own_traits_.get(); }

private:
    Stage(const std::type_info* type, const void* part) : type_(type), part_(part) {}

    const std::type_info* type_;
    const void* part_;
    std::shared_ptr<const OwnTraits> own_traits_;
};

/// Appends the stages of a step or a model. A chain of others has a member that lists them.
template <class Part>
void append_stages(const Part& part, std::vector<Stage>& chain) {
    if constexpr (requires { part.append_stages(chain); }) {
        part.append_stages(chain);
    } else {
        chain.push_back(Stage::of(part));
    }
}

template <class M>
std::vector<Stage> stages_of(const M& model) {
    std::vector<Stage> chain;
    append_stages(model, chain);
    return chain;
}

}  // namespace ockham::detail

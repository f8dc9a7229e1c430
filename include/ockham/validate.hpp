#pragma once

#include <ockham/validate/blend_model.hpp>
#include <ockham/validate/conformal.hpp>
#include <ockham/validate/criterion.hpp>
#include <ockham/validate/cross_validate.hpp>
#include <ockham/validate/cross_validation.hpp>
#include <ockham/validate/grid.hpp>
#include <ockham/validate/log_scale.hpp>
#include <ockham/validate/permutation_importance.hpp>
#include <ockham/validate/resamplers.hpp>
#include <ockham/validate/rmse_interval.hpp>
#include <ockham/validate/split.hpp>
#include <ockham/validate/tuned.hpp>

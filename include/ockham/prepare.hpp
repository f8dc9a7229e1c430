#pragma once

#include <ockham/prepare/basis.hpp>
#include <ockham/prepare/impute.hpp>
#include <ockham/prepare/one_hot.hpp>
#include <ockham/prepare/pca.hpp>
#include <ockham/prepare/pipeline.hpp>
#include <ockham/prepare/powers.hpp>
#include <ockham/prepare/scale.hpp>
#include <ockham/prepare/spectra.hpp>
#include <ockham/prepare/splines.hpp>
#include <ockham/prepare/transformer.hpp>

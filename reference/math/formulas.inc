// Each formula of fog, once, for any kind of number N: a double, an Interval or vector lanes.
//
// It is included in a namespace for each instruction set, after that kind's own operations. rounded(x, n) stands for
// the error of n operations, and only an Interval carries that. docs/verdict.md derives the counts.

namespace formula {

template <class N>
N factor(LinearFog /*equation*/, const FogCurve& curve, N distance) {
  return rounded(over_span(difference(curve.end, distance), curve.start, curve.end), 3);
}

/// The density is usually scaled first, for a base-2 exponential.
template <class N>
N thickness(const FogCurve& curve, N distance) {
  return curve.density == 0 ? N(0) : rounded(distance * curve.density, 2);
}

template <class N>
N factor(ExpFog /*equation*/, const FogCurve& curve, N distance) {
  return rounded(exp(-thickness(curve, distance)), 1);
}

template <class N>
N factor(Exp2Fog /*equation*/, const FogCurve& curve, N distance) {
  return rounded(exp(-rounded(square(thickness(curve, distance)), 1)), 1);
}

/// From eye coordinates whose w is 1.
template <class N>
N distance(Distance kind, N x, N y, N z) {
  switch (kind) {
    case Distance::Radial: return rounded(sqrt(square(x) + square(y) + square(z)), 4);
    case Distance::Plane: return abs(z);
    case Distance::Signed: break;
  }
  return z;
}

/// The fog blend, and blending by source alpha. blend() gives an Interval's error.
template <class Weight, class N>
N mix(Weight weight, N first, N second) {
  return first * weight + second * (Weight(1) - weight);
}

template <class N>
N added(N color, N alpha, N below) {
  return rounded(color * alpha + below, 2);
}

template <class N>
N textured(N color, N texel, bool replace) {
  return rounded(replace ? texel : color * texel, 2);
}

template <class N>
N summed(N color, N secondary) {
  return rounded(color + secondary, 1);
}

/// These two take and give 0..1. They rise throughout, so an Interval takes them at its ends.
template <class N>
N decoded(Light light, N stored) {
  if (light == Light::Gamma22) return power(stored, N(2.2));
  return if_less(N(0.04045), stored, power((stored + N(0.055)) * N(1 / 1.055), N(2.4)), stored * N(1 / 12.92));
}

template <class N>
N encoded(Light light, N linear) {
  if (light == Light::Gamma22) return power(linear, N(1 / 2.2));
  return if_less(linear, N(0.0031308), linear * N(12.92), power(linear, N(1 / 2.4)) * N(1.055) - N(0.055));
}

/// It rises throughout, too.
template <class N>
N hermite(N t) {
  return t * t * (N(3) - t * N(2));
}

/// One operation of a look's formula, on the results of earlier ones.
template <Formula::Op op, class N>
N operate(N first, N second) {
  using enum Formula::Op;
  if constexpr (op == Negate) return -first;
  if constexpr (op == Abs) return abs(first);
  if constexpr (op == Square) return rounded(square(first), 1);
  if constexpr (op == Sqrt) return rounded(root(first), 1);
  if constexpr (op == Exp) return rounded(exp(rounded(first, 1)), 1);
  if constexpr (op == Log) return logarithm(first);
  if constexpr (op == Hermite) return rounded(hermite(clamp(first)), 4);
  if constexpr (op == Add) return sum(first, second);
  if constexpr (op == Multiply) return rounded(first * second, 1);
  if constexpr (op == Divide) return rounded(first / second, 1);
  if constexpr (op == Power) return rounded(power(first, rounded(second, 2)), 1);
  if constexpr (op == Min) return min(first, second);
  if constexpr (op == Max) return max(first, second);
}

/// Calls `use` with the operation as a template argument, so that a loop inside it has no switch.
template <Formula::Op op = Formula::Op::Negate, class Use>
void with_operation(Formula::Op wanted, const Use& use) {
  if (wanted == op) return use.template operator()<op>();
  if constexpr (op != Formula::Op::Max) with_operation<static_cast<Formula::Op>(static_cast<int>(op) + 1)>(wanted, use);
}

}  // namespace formula

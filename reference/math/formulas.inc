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

}  // namespace formula

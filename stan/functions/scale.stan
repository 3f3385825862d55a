/**
 * Log-normal scales.
 *
 * @param median Their prior median
 * @param spread The prior standard deviation of their logs
 * @param z Standard normals; empty where the scales are fixed at the median
 * @param n The number of scales
 */
vector scales(data real median, data real spread, vector z, int n) {
  if (rows(z) == 0) {
    return rep_vector(median, n);
  }
  return median * exp(spread * z);
}

/**
 * Log-normal multiples whose weighted geometric mean is 1.
 *
 * @param spread The prior standard deviation of the multiples' logs
 * @param z Standard normals; empty where every multiple is 1
 * @param weights The weight of each multiple in their mean
 */
vector multiples(data real spread, vector z, data vector weights) {
  if (rows(z) == 0) {
    return rep_vector(1, rows(weights));
  }
  return exp(spread * (z - dot_product(weights, z) / sum(weights)));
}

/**
 * Standard normals for `multiples`. Their weighted mean has no effect, and is held near zero.
 *
 * @param spread The prior standard deviation of the multiples' logs
 * @param z Standard normals; empty where every multiple is 1
 * @param weights The weight of each multiple in their mean
 */
real centred_lpdf(vector z, data real spread, data vector weights) {
  if (rows(z) == 0) {
    return 0;
  }
  return -0.5 * (dot_self(z) + square(spread * dot_product(weights, z)));
}

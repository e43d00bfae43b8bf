#!/usr/bin/env python3
"""The ISOMAP paper's figure 1: the 698 rendered faces, against their poses and scikit-learn."""

import tempfile
from pathlib import Path

import numpy as np
from running import klboost, parser, print_table, read_csv
from sklearn.manifold import Isomap


def main() -> None:
    folder = parser(__doc__).parse_args().data / "isomap-faces"
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "coordinates.csv")
        print(klboost("isomap", folder / "images.npy", "-o", output).stderr)
        ours = np.loadtxt(output, delimiter=",", skiprows=1)[:, 1:]
    images = np.load(folder / "images.npy").reshape(len(ours), -1).astype(float)
    theirs = Isomap(n_neighbors=6, n_components=ours.shape[1]).fit_transform(images)
    poses = read_csv(folder / "poses.csv")

    rows = []
    for number, (axis, peer) in enumerate(zip(ours.T, theirs.T, strict=True), 1):
        fits = [np.corrcoef(axis, [float(pose[name]) for pose in poses])[0, 1] for name in poses[0]]
        difference = np.abs(axis - np.sign(axis @ peer) * peer).max() / peer.std()
        rows.append([number, *(f"{abs(fit):.3f}" for fit in fits), f"{difference:.0e}"])
    print_table(["Axis", *poses[0], "most from scikit-learn, in deviations"], rows)


if __name__ == "__main__":
    main()

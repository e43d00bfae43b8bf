"""The peers as commands: `python -m cases.peers JOB ARGUMENT...`.

Each job imports only what it needs, since its start-up is timed.
"""

import sys
from pathlib import Path


def detect(weights: str, photo: str, reduction: str, drawing: str | None = None) -> None:
    import cv2

    from driver.samples import Sample
    from driver.yunet import Yunet

    faces = Yunet(Path(weights)).decode_and_detect(Sample(Path(photo)), int(reduction)).faces
    print(faces)
    if drawing:
        picture = cv2.imread(photo)
        for *box, _ in faces:
            cv2.rectangle(picture, [round(value) for value in box], (0, 255, 0), 2)
        cv2.imwrite(drawing, picture, [cv2.IMWRITE_JPEG_QUALITY, 92])


def video(weights: str) -> None:
    import numpy as np

    from driver.yunet import Yunet

    yunet, stream = Yunet(Path(weights)), sys.stdin.buffer
    stream.readline()
    while stream.readline():
        print(yunet.detect(np.frombuffer(stream.read(640 * 480), np.uint8).reshape(480, 640)).faces)


def isomap(array: str) -> None:
    import numpy as np
    from sklearn.manifold import Isomap

    coordinates = Isomap(n_neighbors=6, n_components=3, n_jobs=-1).fit_transform(np.load(array))
    np.savetxt(sys.stdout, coordinates)


def fit(table: str, model: str) -> None:
    import lightgbm
    import pandas as pd

    rows = pd.read_csv(table, header=None).to_numpy()
    settings = {"objective": "binary", "verbose": -1}
    lightgbm.train(settings, lightgbm.Dataset(rows[:, :-1], rows[:, -1])).save_model(model)


def predict(model: str, table: str) -> None:
    import lightgbm
    import pandas as pd

    rows = pd.read_csv(table, header=None).to_numpy()
    pd.Series(lightgbm.Booster(model_file=model).predict(rows[:, :-1])).to_csv(sys.stdout)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (detect, video, isomap, fit, predict)}
    jobs[sys.argv[1]](*sys.argv[2:])

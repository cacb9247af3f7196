import io
import pickle

import pytest

from format_samples import SQUARE, Gltf, binary_stl, ply, text_stl, zipped
from rasterlab.formats import LoadError, LoadWarning, bundles, load, source, text

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
RED, GREEN = "newmtl paint\nKd 1 0 0", "newmtl paint\nKd 0 1 0"


def using(library):
    return f"mtllib {library}\nusemtl paint\n{TRIANGLE}"


@pytest.mark.parametrize(
    ("reference", "place"),
    [
        (".\\Finishes\\\\OAK.mtl", "finishes/oak.mtl"),
        ("../materials/oak.mtl", "../materials/oak.mtl"),
        ("C:\\Users\\Ann Lee\\shed\\oak.mtl", "oak.mtl"),
        ("/home/ann/new/oak.mtl", "new/oak.mtl"),
        ("oak.mtl", "deep/down/oak.mtl"),
        ("oak.mtl", "../Textures/oak.mtl"),
        ("gr\u00fcn.mtl", "gru\u0308n.mtl"),
    ],
)
def test_paths_from_another_computer(read, reference, place):
    assert read(using(reference), {place: RED}).materials[0].color == (1, 0, 0)


def test_the_namesake_whose_folders_agree_wins(read):
    mesh = read(
        using("D:/job/old/oak.mtl"), {"oak.mtl": GREEN, "new/oak.mtl": GREEN, "old/oak.mtl": RED}
    )
    assert mesh.materials[0].color == (1, 0, 0)


def test_another_models_files_are_not_borrowed(read):
    with pytest.warns(LoadWarning, match=r"oak\.mtl"):
        read(using("oak.mtl"), {"../other/oak.mtl": RED})


@pytest.mark.parametrize("place", ["../other/oak.mtl", "../images/oak.mtl", "../oak.mtl"])
def test_a_neighbours_files_are_read_only_if_allowed(read, home, place):
    with pytest.warns(LoadWarning, match="allow its own with --folder or folders="):
        assert read(using(place), {place: RED}).materials[0].color != (1, 0, 0)
    with pytest.warns(LoadWarning, match="folders="):
        assert load(home).materials[0].color != (1, 0, 0)
    assert read(using(place), folders=(home / place).parent).materials[0].color == (1, 0, 0)


def test_a_neighbouring_link_named_textures_opens_nothing(read, home):
    (home.parent / "textures").symlink_to(home.parent / "other")
    with pytest.warns(LoadWarning, match="can't find"):
        read(using("../textures/oak.mtl"), {"../other/oak.mtl": RED})


@pytest.mark.parametrize("reference", ["../../far.mtl", "{far}", "file://{far}", "link.mtl"])
def test_nothing_far_away_is_read_unless_named(read, home, tmp_path, reference):
    far = tmp_path / "far.mtl"
    far.write_text(RED)
    (home / "link.mtl").symlink_to(far)
    model = using(reference.format(far=far))
    with pytest.warns(LoadWarning, match="can't find"):
        assert read(model).materials[0].color != (1, 0, 0)
    assert read(model, folders=[tmp_path]).materials[0].color == (1, 0, 0)


def test_a_zip_or_folder_is_searched_throughout(read, home):
    files = {
        "shed\\source\\a.obj": using("oak.mtl"),
        "shed/x/oak.mtl": RED,
        "__MACOSX/._a.obj": "x",
    }
    assert read(zipped(files), name="shed.zip").materials[0].color == (1, 0, 0)
    read(using("oak.mtl"), {"x/oak.mtl": GREEN})
    assert load(home).materials[0].color == (0, 1, 0)


def test_zips_in_a_zip_are_opened(read):
    files = {"source/a.zip": zipped({"a.obj": using("oak.mtl")}), "b.zip": zipped({"oak.mtl": RED})}
    assert read(zipped(files), name="shed.zip").materials[0].color == (1, 0, 0)
    assert len(read(zipped({"a.obj": TRIANGLE, "extra.zip": "PK"}), name="shed.zip").faces) == 1


def test_a_folder_may_hold_its_model_zipped_and_the_rest_loose(home):
    (home / "a.zip").write_bytes(zipped({"a.obj": using("oak.mtl")}))
    (home / "oak.mtl").write_text(RED)
    assert load(home).materials[0].color == (1, 0, 0)


def test_inner_zips_share_the_limits(read, monkeypatch):
    data = zipped({"a.obj": TRIANGLE})
    for _ in range(bundles.MAX_ZIP_DEPTH):
        data = zipped({"in.zip": data})
    with pytest.raises(LoadError, match="limit of 4 zips"):
        read(data, name="deep.zip")
    monkeypatch.setattr(bundles, "MAX_ZIP_BYTES", 15_000)
    with pytest.raises(LoadError, match="unpacks to more"):
        read(zipped({f"{n}.zip": zipped({"a.txt": bytes(10_000)}) for n in "ab"}), name="wide.zip")


@pytest.mark.parametrize(
    "data",
    [
        binary_stl([SQUARE[:3]]),
        ply(
            "binary_little_endian",
            vertex=(["float x", "float y", "float z"], SQUARE),
            face=(["list uchar int vertex_indices"], [[(0, 1, 2)]]),
        ),
    ],
    ids=["stl", "ply"],
)
def test_binary_files_report_progress_on_the_way(data):
    fractions = []
    load(io.BytesIO(data), progress=fractions.append)
    assert sorted(fractions) == fractions
    assert len({fraction for fraction in fractions if 0 < fraction < 1}) >= 2


def test_a_zip_neither_reads_nor_writes_outside_itself(read, home):
    files = {"a.obj": using(home / "oak.mtl"), f"../../../../../../..{home}/out.txt": "x"}
    with pytest.warns(LoadWarning, match=r"oak\.mtl"):
        read(zipped(files), {"oak.mtl": RED}, name="shed.zip")
    assert not (home / "out.txt").exists()


def test_of_several_models_the_largest_in_the_richest_format_is_read(read):
    files = {"a.obj": TRIANGLE, "b.obj": TRIANGLE * 2, "c.stl": text_stl([SQUARE] * 9)}
    with pytest.warns(LoadWarning, match=r"read b\.obj, not a\.obj, c\.stl"):
        assert len(read(zipped(files), name="all.zip").faces) == 2


@pytest.mark.parametrize(
    "data",
    [
        b"v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4",
        binary_stl([SQUARE[:3], SQUARE[1:]]),
        text_stl([SQUARE]).encode(),
        ply("ascii", vertex=(["float x", "float y", "float z"], SQUARE)),
        Gltf().glb(),
        Gltf().text().encode(),
        zipped({"a.glb": Gltf().glb()}),
    ],
    ids=range(7),
)
def test_a_nameless_file_is_told_by_its_content(data):
    assert len(load(io.BytesIO(data)).vertices) == 4


def test_a_file_that_was_not_rewound_is_not_called_empty():
    file = io.BytesIO()
    with pytest.raises(LoadError, match="is empty"):
        load(file)
    file.write(b"v 0 0 0")
    with pytest.raises(LoadError, match=r"seek\(0\)"):
        load(file)


def test_open_files(read, home):
    read(using("oak.mtl"), {"oak.mtl": RED})
    for mode in ("r", "rb"):
        with open(home / "model.obj", mode) as file:
            assert load(file).materials[0].color == (1, 0, 0)
    assert load(io.StringIO(using("oak.mtl")), folders=home).materials[0].color == (1, 0, 0)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.obj", "", "is empty"),
        ("a.obj", "# nothing\n", "no vertices"),
        ("a.obj", "Dear Ann,\n", "line 1: this is not an OBJ"),
        ("a.stl", "\n<!DOCTYPE html>".encode("utf-16"), "HTML"),
        ("a.glb", "version https://git-lfs.github.com/spec/v1\n", "line 1: .*LFS"),
        ("a.fbx", "Kaydara", "FBX"),
        ("a.zip", zipped({"notes.txt": "x"}), "holds no model"),
        ("a.zip", zipped({"a.obj": TRIANGLE})[:-30], "can't unpack"),
        ("a.zip", zipped({"in/a.obj": TRIANGLE + "f 1"}), r"a\.zip/in/a\.obj, line 5"),
        ("a.zip", zipped({"in/b.zip": b"PK"}), r"a\.zip/in/b\.zip: can't unpack"),
        ("a.3dm", b"\0\1", "is a Rhino model"),
        ("a.ifc", "ISO-10303-21;", "is an IFC"),
        ("a.obj", "%PDF-1.7\n", "is a PDF"),
        ("a.unheard", "very many words\n", "not a model of a known kind"),
    ],
    ids=range(14),
)
def test_refusals_name_the_cause(read, name, content, message):
    with pytest.raises(LoadError, match=message):
        read(content, name=name)


def test_bad_sources(home):
    with pytest.raises(LoadError, match=r"gone\.obj: can't be opened"):
        load(home / "gone.obj")
    with pytest.raises(LoadError, match="is a URL"):
        load("https://example.invalid/a.obj")
    with pytest.raises(TypeError, match="source: wanted a path or an open file, got int"):
        load(3)


@pytest.mark.parametrize(
    ("module", "limit"),
    [
        (source, "MAX_FILE_BYTES"),
        (source, "MAX_TRIANGLES"),
        (bundles, "MAX_ZIP_BYTES"),
        (bundles, "MAX_ZIP_ENTRIES"),
    ],
)
def test_limits(read, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(LoadError, match="limit"):
        read(zipped({"a.obj": TRIANGLE * 2, "notes.txt": ""}), name="a.zip")


def test_progress_rises_to_one_and_can_stop_the_load(read, monkeypatch):
    monkeypatch.setattr(text, "_CHUNK_BYTES", 100)
    fractions = []
    read(TRIANGLE * 20, progress=fractions.append)
    assert (len(fractions) > 5, sorted(fractions), fractions[-1]) == (True, fractions, 1)

    def cancel(fraction):
        raise ValueError("cancelled")

    for content in (TRIANGLE, Gltf().glb()):
        with pytest.raises(ValueError, match=r"^cancelled$"):
            read(content, progress=cancel)


def test_errors_pickle_and_hold_no_control_codes(read):
    with pytest.raises(LoadError) as caught:
        read("v 0 0 \x1b[2J\n")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.line, str(copy).isprintable()) == (1, True)

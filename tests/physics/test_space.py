from pymunk import batch

from sandbox.jit.structs import dtype_of
from sandbox.physics import space
from sandbox.physics.layout import BodyRow


def test_the_columns_of_a_batch_are_pymunks():
    """The kernels have them compiled in, so a pymunk that packs otherwise must not go unseen."""
    packed, fields = batch.get_body_layout(space._STATE), batch.BodyFields
    column = dtype_of(BodyRow).names.index
    assert packed.float_stride * 8 == dtype_of(BodyRow).itemsize
    assert packed[fields.ANGLE] == (column("angle"), 1)
    assert packed[fields.POSITION] == (column("x"), 2) == (column("y") - 1, 2)
    assert packed[fields.VELOCITY] == (column("vx"), 2) == (column("vy") - 1, 2)
    assert packed[fields.ANGULAR_VELOCITY] == (column("spin"), 1)

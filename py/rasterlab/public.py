"""The names that `import rasterlab as rl` offers."""

from .api.annotations import Annotation
from .api.environment import Environment
from .api.frame import Frame
from .api.rendering import EmptyPictureWarning, render
from .core.colormaps import colormap
from .core.matrices import rigid, rotate, scale, translate
from .effects.deform import Vertex
from .formats import LoadError, LoadWarning, from_trimesh, load, load_scene
from .formats.animations import save_animation
from .formats.writers import save_depth
from .notebook import show
from .pipeline.fragment import Fragment
from .world.animation import Animation, Channel
from .world.camera import Camera
from .world.deformation import MorphTarget
from .world.light import DirectionalLight, PointLight, SpotLight
from .world.lines import Lines
from .world.material import Material
from .world.mesh import Mesh
from .world.model import Model
from .world.node import SceneNode, Skin
from .world.scene_graph import SceneGraph
from .world.shader import Shader, ShaderError
from .world.texture import Texture

__all__ = [
    "Animation",
    "Annotation",
    "Camera",
    "Channel",
    "DirectionalLight",
    "EmptyPictureWarning",
    "Environment",
    "Fragment",
    "Frame",
    "Lines",
    "LoadError",
    "LoadWarning",
    "Material",
    "Mesh",
    "Model",
    "MorphTarget",
    "PointLight",
    "SceneGraph",
    "SceneNode",
    "Shader",
    "ShaderError",
    "Skin",
    "SpotLight",
    "Texture",
    "Vertex",
    "colormap",
    "from_trimesh",
    "load",
    "load_scene",
    "render",
    "rigid",
    "rotate",
    "save_animation",
    "save_depth",
    "scale",
    "show",
    "translate",
]

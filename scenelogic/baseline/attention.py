"""The edge-enhanced, conditional graph attention network (equations 2 and 6 of the paper)."""

import warnings

import torch
from torch import Tensor, nn

from scenelogic.baseline.batches import Graphs
from scenelogic.baseline.settings import Design

# Its import warns of its own use of torch.jit, which users can do nothing about.
with warnings.catch_warnings(action="ignore", category=FutureWarning):
    from torch_geometric.utils import softmax


class EdgeAttention(nn.Module):
    """One layer. Each head's vector `a` is kept in three parts: for the node, its neighbour and their edge.

    torch-geometric's GATConv computes the same with a slope of 1, but copies a message for each edge.
    """

    def __init__(self, width: int, heads: int, edge_width: int | None) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Linear(width, width, bias=False)
        self.score_ends = nn.Parameter(torch.randn(2, heads, width // heads) * (heads / width) ** 0.5)
        self.score_edge = nn.Linear(edge_width, heads, bias=False) if edge_width else None

    def attention(self, projected: Tensor, graphs: Graphs) -> Tensor:
        """Equation 6: each edge's weight in each head."""
        count, size, _ = projected.shape
        graph, here, there = graphs.ends.unbind(1)
        here, there = graph * size + here, graph * size + there
        ends = torch.cat([torch.block_diag(*part) for part in self.score_ends])
        own, other = (projected.view(count * size, -1) @ ends.T).chunk(2, 1)
        scores = own.index_select(0, here) + other.index_select(0, there)
        if self.score_edge:
            scores = scores + self.score_edge(graphs.edges).index_select(0, graphs.kinds)
        return softmax(scores, here, num_nodes=count * size)

    def forward(self, states: Tensor, graphs: Graphs) -> Tensor:
        """Equation 2, as one matrix product for each graph and head."""
        count, size, width = states.shape
        projected = self.project(states)
        graph, here, there = graphs.ends[:, :, None].unbind(1)
        cells = ((graph * self.heads + torch.arange(self.heads, device=graph.device)) * size + here) * size + there
        weights = states.new_zeros(count * self.heads * size * size)
        weights = weights.scatter_add(0, cells.flatten(), self.attention(projected, graphs).flatten())
        heard = weights.view(count, -1, size, size) @ projected.view(count, size, self.heads, -1).transpose(1, 2)
        return heard.transpose(1, 2).reshape(count, size, width).relu()


class GraphEncoder(nn.Module):
    """The states of one graph's nodes. A node that is not present has no edges, and so ends as zeros."""

    def __init__(self, design: Design, node_width: int, edge_width: int) -> None:
        super().__init__()
        variant, width = design.variant, design.width
        # One layer on the node's features joined to the question's, in two parts: the question's is the same for all.
        self.read_node = nn.Linear(node_width, width)
        self.read_question = nn.Linear(width, width, bias=False) if variant.conditioning else None
        self.layers = nn.ModuleList(
            EdgeAttention(width, design.heads, edge_width if variant.edge_attention else None)
            for _ in range(design.layers)
        )

    def forward(self, graphs: Graphs, question: Tensor) -> Tensor:
        states = self.read_node(graphs.nodes)
        if self.read_question:
            states = states + self.read_question(question)[:, None]
        states = states.relu()
        for layer in self.layers:
            states = layer(states, graphs)
        return states

from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, generics, permissions, serializers, views, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from bnsite.api.forms import make_serializer, serializer_for, validated_form
from bnsite.archive.access import binned_for, model_for
from bnsite.jobs.models import Job
from bnsite.workflows import bin
from bnsite.workflows.attention import needing_attention, queue_outlook
from bnsite.workflows.jobs import ACTIONS, ActionForm

KIND = OpenApiParameter("kind", str, "path", enum=list(bin.KINDS))
Binned = make_serializer(
    "Binned",
    id=serializers.IntegerField(),
    name=serializers.CharField(source="*"),
    removed=serializers.DateTimeField(),
)


class JobSerializer(serializers.ModelSerializer[Job]):
    status = serializers.CharField()

    class Meta:
        model = Job
        fields = [
            "id",
            "kind",
            "collection",
            "recording",
            "comparison",
            "upload",
            "priority",
            "state",
            "status",
            "stage",
            "progress",
            "speed",
            "seconds_left",
            "error",
            "changed",
        ]


class Jobs(viewsets.ReadOnlyModelViewSet[Job]):
    queryset, serializer_class = Job.objects.order_by("-pk"), JobSerializer
    permission_classes = [permissions.IsAdminUser]
    filterset_fields = ["collection", "recording", "kind", "state"]

    @extend_schema(request=serializer_for(ActionForm))
    @action(["POST"], True)
    def steer(self, request: Request, pk: int) -> Response:
        """Cancel it, try it again, or put it first or last."""
        own = Job.objects.filter(pk=self.get_object().pk)
        ACTIONS[validated_form(ActionForm, request).cleaned_data["action"]](own)
        return self.retrieve(request)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(["GET"], False)
    def overview(self, request: Request) -> Response:
        """The queue's length, and the ids of what needs attention."""
        lists = {
            name: list(own.values_list("pk", flat=True))
            for name, own in vars(needing_attention()).items()
        }
        return Response(queue_outlook() | {"attention": lists})


@extend_schema(parameters=[KIND], tags=["bin"])
class Bin(generics.ListAPIView[Any]):
    """What was removed, and can still be brought back."""

    permission_classes, serializer_class, filter_backends = [permissions.IsAdminUser], Binned, []

    def get_queryset(self) -> Any:
        model_for(bin.KINDS, self.kwargs.get("kind", ""))
        return bin.binned(self.kwargs["kind"])


@extend_schema(parameters=[KIND], request=None, responses={204: None}, tags=["bin"])
class BinnedThing(views.APIView):
    permission_classes = [permissions.IsAdminUser]

    def post(self, request: Request, kind: str, pk: int) -> Response:
        """Bring it back."""
        try:
            bin.restore(binned_for(bin.KINDS, kind, pk))
        except bin.RestoreError as error:
            raise exceptions.ParseError(str(error)) from error
        return Response(status=204)

    def delete(self, request: Request, kind: str, pk: int) -> Response:
        """Delete it for good."""
        bin.purge([binned_for(bin.KINDS, kind, pk)])
        return Response(status=204)

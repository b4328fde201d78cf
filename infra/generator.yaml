AWSTemplateFormatVersion: "2010-09-09"
Description: Gestalt's generator on AWS Batch. It is nested in template.yaml, which describes the parameters.

Parameters:
  Name: {Type: String}
  Bucket: {Type: String}
  Table: {Type: String}
  Device: {Type: String}
  Image: {Type: String}
  MaxVcpus: {Type: Number}
  LogDays: {Type: Number}
  KmsKeyArn: {Type: String}
  PermissionsBoundaryArn: {Type: String}

Conditions:
  HasGpu: !Equals [!Ref Device, cuda]
  OwnImage: !Equals [!Ref Image, ""]
  HasKms: !Not [!Equals [!Ref KmsKeyArn, ""]]
  HasBoundary: !Not [!Equals [!Ref PermissionsBoundaryArn, ""]]

Resources:
  Repository:
    Type: AWS::ECR::Repository
    Condition: OwnImage
    Properties:
      EmptyOnDelete: true
      LifecyclePolicy:
        LifecyclePolicyText: >-
          {"rules": [{"rulePriority": 1, "action": {"type": "expire"},
          "selection": {"tagStatus": "untagged", "countType": "sinceImagePushed", "countUnit": "days", "countNumber": 1}}]}

  Logs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      RetentionInDays: !Ref LogDays

  # Public subnets, because a NAT gateway would cost more than all the rest. The
  # default security group lets nothing in from outside.

  Network:
    Type: AWS::EC2::VPC
    Properties: {CidrBlock: 10.77.0.0/16, EnableDnsHostnames: true}
  Gateway:
    Type: AWS::EC2::InternetGateway
  Attachment:
    Type: AWS::EC2::VPCGatewayAttachment
    Properties: {VpcId: !Ref Network, InternetGatewayId: !Ref Gateway}
  Routes:
    Type: AWS::EC2::RouteTable
    Properties: {VpcId: !Ref Network}
  Route:
    Type: AWS::EC2::Route
    DependsOn: Attachment
    Properties: {RouteTableId: !Ref Routes, DestinationCidrBlock: 0.0.0.0/0, GatewayId: !Ref Gateway}
  SubnetA:
    Type: AWS::EC2::Subnet
    Properties: {VpcId: !Ref Network, CidrBlock: 10.77.0.0/20, AvailabilityZone: !Select [0, !GetAZs ""], MapPublicIpOnLaunch: true}
  SubnetB:
    Type: AWS::EC2::Subnet
    Properties: {VpcId: !Ref Network, CidrBlock: 10.77.16.0/20, AvailabilityZone: !Select [1, !GetAZs ""], MapPublicIpOnLaunch: true}
  RouteA:
    Type: AWS::EC2::SubnetRouteTableAssociation
    Properties: {SubnetId: !Ref SubnetA, RouteTableId: !Ref Routes}
  RouteB:
    Type: AWS::EC2::SubnetRouteTableAssociation
    Properties: {SubnetId: !Ref SubnetB, RouteTableId: !Ref Routes}

  MachineRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: ec2.amazonaws.com}}]
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundaryArn, !Ref AWS::NoValue]
      ManagedPolicyArns: [!Sub "arn:${AWS::Partition}:iam::aws:policy/service-role/AmazonEC2ContainerServiceforEC2Role"]
  MachineProfile:
    Type: AWS::IAM::InstanceProfile
    Properties: {Roles: [!Ref MachineRole]}

  JobRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: ecs-tasks.amazonaws.com}}]
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundaryArn, !Ref AWS::NoValue]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [s3:ListBucket]
                Resource: [!Sub "arn:${AWS::Partition}:s3:::${Bucket}"]
              - Effect: Allow
                Action: [s3:GetObject]
                Resource: [!Sub "arn:${AWS::Partition}:s3:::${Bucket}/private/inputs/*"]
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource: [!Sub "arn:${AWS::Partition}:s3:::${Bucket}/private/manifests/*"]
              # A shard that is interrupted deletes what it has written.
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject, s3:DeleteObject]
                Resource:
                  - !Sub arn:${AWS::Partition}:s3:::${Bucket}/c/*
                  - !Sub arn:${AWS::Partition}:s3:::${Bucket}/private/batches/*
              - Effect: Allow
                Action: [dynamodb:DescribeTable, dynamodb:UpdateItem]
                Resource: [!Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${Table}"]
              - Effect: Allow
                Action: [secretsmanager:GetSecretValue]
                Resource:
                  - !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:gestalt/${Name}/*.json-??????
              - !If
                - HasKms
                - {Effect: Allow, Action: [kms:Decrypt, kms:GenerateDataKey], Resource: [!Ref KmsKeyArn]}
                - !Ref AWS::NoValue

  # Each queue scales to zero. Refill tries Spot, then on-demand, then CPUs.

  SpotMachines:
    Type: AWS::Batch::ComputeEnvironment
    DependsOn: [Route, RouteA, RouteB]
    Properties:
      Type: MANAGED
      ComputeResources:
        Type: SPOT
        AllocationStrategy: SPOT_PRICE_CAPACITY_OPTIMIZED
        MinvCpus: 0
        MaxvCpus: !Ref MaxVcpus
        InstanceTypes: !If [HasGpu, [g4dn.xlarge], [c5.xlarge, c6i.xlarge, m5.xlarge, m6i.xlarge]]
        Ec2Configuration: [{ImageType: !If [HasGpu, ECS_AL2023_NVIDIA, ECS_AL2023]}]
        InstanceRole: !GetAtt MachineProfile.Arn
        Subnets: [!Ref SubnetA, !Ref SubnetB]
        SecurityGroupIds: [!GetAtt Network.DefaultSecurityGroup]

  SpotQueue:
    Type: AWS::Batch::JobQueue
    Properties:
      JobQueueName: !Sub ${Name}-spot
      Priority: 1
      ComputeEnvironmentOrder: [{Order: 1, ComputeEnvironment: !Ref SpotMachines}]

  OnDemandMachines:
    Type: AWS::Batch::ComputeEnvironment
    DependsOn: [Route, RouteA, RouteB]
    Properties:
      Type: MANAGED
      ComputeResources:
        Type: EC2
        AllocationStrategy: BEST_FIT_PROGRESSIVE
        MinvCpus: 0
        MaxvCpus: !Ref MaxVcpus
        InstanceTypes: !If [HasGpu, [g4dn.xlarge], [c5.xlarge, c6i.xlarge, m5.xlarge, m6i.xlarge]]
        Ec2Configuration: [{ImageType: !If [HasGpu, ECS_AL2023_NVIDIA, ECS_AL2023]}]
        InstanceRole: !GetAtt MachineProfile.Arn
        Subnets: [!Ref SubnetA, !Ref SubnetB]
        SecurityGroupIds: [!GetAtt Network.DefaultSecurityGroup]

  OnDemandQueue:
    Type: AWS::Batch::JobQueue
    Properties:
      JobQueueName: !Sub ${Name}-ondemand
      Priority: 1
      ComputeEnvironmentOrder: [{Order: 1, ComputeEnvironment: !Ref OnDemandMachines}]

  CpuMachines:
    Type: AWS::Batch::ComputeEnvironment
    Condition: HasGpu
    DependsOn: [Route, RouteA, RouteB]
    Properties:
      Type: MANAGED
      ComputeResources:
        Type: EC2
        AllocationStrategy: BEST_FIT_PROGRESSIVE
        MinvCpus: 0
        MaxvCpus: !Ref MaxVcpus
        InstanceTypes: [c5.xlarge, c6i.xlarge, m5.xlarge, m6i.xlarge]
        Ec2Configuration: [{ImageType: ECS_AL2023}]
        InstanceRole: !GetAtt MachineProfile.Arn
        Subnets: [!Ref SubnetA, !Ref SubnetB]
        SecurityGroupIds: [!GetAtt Network.DefaultSecurityGroup]

  CpuQueue:
    Type: AWS::Batch::JobQueue
    Condition: HasGpu
    Properties:
      JobQueueName: !Sub ${Name}-cpu
      Priority: 1
      ComputeEnvironmentOrder: [{Order: 1, ComputeEnvironment: !Ref CpuMachines}]

  # Only the loss of a machine is retried.

  GpuJob:
    Type: AWS::Batch::JobDefinition
    Condition: HasGpu
    Properties:
      JobDefinitionName: !Sub ${Name}-gpu
      Type: container
      RetryStrategy:
        Attempts: 5
        EvaluateOnExit: [{OnStatusReason: Host EC2*, Action: RETRY}, {OnReason: "*", Action: EXIT}]
      ContainerProperties:
        Image: !If [OwnImage, !Sub "${Repository.RepositoryUri}:latest", !Ref Image]
        JobRoleArn: !GetAtt JobRole.Arn
        ResourceRequirements: [{Type: VCPU, Value: "4"}, {Type: MEMORY, Value: "6000"}, {Type: GPU, Value: "1"}]
        LogConfiguration: {LogDriver: awslogs, Options: {awslogs-group: !Ref Logs}}
        Environment:
          - {Name: AWS_REGION, Value: !Ref AWS::Region}
          - {Name: GESTALT_BUCKET, Value: !Ref Bucket}
          - {Name: GESTALT_TABLE, Value: !Ref Table}
          - {Name: GESTALT_KEYS, Value: !Sub "gestalt/${Name}"}

  CpuJob:
    Type: AWS::Batch::JobDefinition
    Properties:
      JobDefinitionName: !Sub ${Name}-cpu
      Type: container
      RetryStrategy:
        Attempts: 5
        EvaluateOnExit: [{OnStatusReason: Host EC2*, Action: RETRY}, {OnReason: "*", Action: EXIT}]
      ContainerProperties:
        Image: !If [OwnImage, !Sub "${Repository.RepositoryUri}:latest", !Ref Image]
        JobRoleArn: !GetAtt JobRole.Arn
        ResourceRequirements: [{Type: VCPU, Value: "4"}, {Type: MEMORY, Value: "6000"}]
        LogConfiguration: {LogDriver: awslogs, Options: {awslogs-group: !Ref Logs}}
        Environment:
          - {Name: AWS_REGION, Value: !Ref AWS::Region}
          - {Name: GESTALT_BUCKET, Value: !Ref Bucket}
          - {Name: GESTALT_TABLE, Value: !Ref Table}
          - {Name: GESTALT_KEYS, Value: !Sub "gestalt/${Name}"}

Outputs:
  Image:
    Value: !If [OwnImage, !Sub "${Repository.RepositoryUri}:latest", !Ref Image]
  # Each entry is queue, job definition, device, and the on-demand price in
  # dollars an hour that the daily cap counts. Spot never costs more.
  Queues:
    Value: !If
      - HasGpu
      - !Sub ${SpotQueue},${GpuJob},cuda,0.53 ${OnDemandQueue},${GpuJob},cuda,0.53 ${CpuQueue},${CpuJob},cpu,0.20
      - !Sub ${SpotQueue},${CpuJob},cpu,0.20 ${OnDemandQueue},${CpuJob},cpu,0.20

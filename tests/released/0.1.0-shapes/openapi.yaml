# Shapes that release 0.1.0 took literally.
openapi: 3.0.3
info: {title: Press, version: '1'}
paths:
  /outlets:
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Outlet'}}}}
      responses: {'201': {description: Done, content: {application/json: {schema: {$ref: '#/components/schemas/ShownOutlet'}}}}}
  /outlets/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      responses: {'200': {description: Done, content: {application/json: {schema: {$ref: '#/components/schemas/ShownOutlet'}}}}}
    put:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Outlet'}}}}
      responses: {'200': {description: Done, content: {application/json: {schema: {$ref: '#/components/schemas/ShownOutlet'}}}}}
    delete:
      responses: {'204': {description: Done}}
  /routes:
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Route'}}}}
      responses: {'201': {description: Done, content: {application/json: {schema: {$ref: '#/components/schemas/ShownRoute'}}}}}
  /routes/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      responses: {'200': {description: Done, content: {application/json: {schema: {$ref: '#/components/schemas/ShownRoute'}}}}}
    put:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Route'}}}}
      responses: {'200': {description: Done, content: {application/json: {schema: {$ref: '#/components/schemas/ShownRoute'}}}}}
    delete:
      responses: {'204': {description: Done}}
  /articles:
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Article'}}}}
      responses: {'201': {description: Done, content: {application/json: {schema: {$ref: '#/components/schemas/Article'}}}}}
  /articles/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      responses: {'200': {description: Done, content: {application/json: {schema: {$ref: '#/components/schemas/Article'}}}}}
    patch:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/ArticleChange'}}}}
      responses: {'200': {description: Done, content: {application/json: {schema: {$ref: '#/components/schemas/Article'}}}}}
    delete:
      responses: {'204': {description: Done}}
  /jobs:
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Job'}}}}
      responses: {'201': {description: Done, content: {application/json: {schema: {$ref: '#/components/schemas/Job'}}}}}
  /jobs/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      responses: {'200': {description: Done, content: {application/json: {schema: {$ref: '#/components/schemas/Job'}}}}}
    patch:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Job'}}}}
      responses: {'200': {description: Done, content: {application/json: {schema: {$ref: '#/components/schemas/Job'}}}}}
    delete:
      responses: {'204': {description: Done}}
  /teams/{team}/members:
    parameters: [{name: team, in: path, required: true, schema: {type: string}}]
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/TeamMember'}}}}
      responses: {'201': {description: Done, content: {application/json: {schema: {$ref: '#/components/schemas/TeamMember'}}}}}
  /teams/{team}/members/{id}:
    parameters:
      - {name: team, in: path, required: true, schema: {type: string}}
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      responses: {'200': {description: Done, content: {application/json: {schema: {$ref: '#/components/schemas/TeamMember'}}}}}
    delete:
      responses: {'204': {description: Done}}
  /printers:
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Printer'}}}}
      responses: {'201': {description: Done, content: {application/json: {schema: {$ref: '#/components/schemas/Printer'}}}}}
  /printers/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      responses: {'200': {description: Done, content: {application/json: {schema: {$ref: '#/components/schemas/Printer'}}}}}
    delete:
      responses: {'204': {description: Done}}
  /printers/{id}/resize:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    post:
      requestBody: {content: {application/json: {schema: {properties: {size: {type: integer}}}}}}
      responses: {'204': {description: Done}}
components:
  schemas:
    Outlet:
      oneOf: [{$ref: '#/components/schemas/Print'}, {$ref: '#/components/schemas/Web'}]
    Print:
      required: [kind, name, copies]
      properties:
        kind: {type: string, enum: [print]}
        name: {type: string}
        note: {type: string}
        password: {type: string}
        copies: {type: integer}
    Web:
      required: [kind, name, site]
      properties:
        kind: {type: string, enum: [web]}
        name: {type: string}
        note: {type: string}
        password: {type: string}
        site: {type: string}
    ShownOutlet:
      properties:
        id: {type: string}
        kind: {type: string}
        name: {type: string}
        note: {type: string}
        copies: {type: integer}
        site: {type: string}
    Route:
      oneOf:
        - required: [name, tag]
          properties: {name: {type: string}, port: {type: integer}, tag: {type: string}}
        - required: [name, stops]
          properties: {name: {type: string}, port: {type: integer}, stops: {type: array, items: {type: integer}}}
    ShownRoute:
      properties:
        id: {type: string}
        name: {type: string}
        port: {type: integer}
        tag: {type: string}
        stops: {type: array, items: {type: integer}}
    Article:
      required: [data]
      properties:
        data: {$ref: '#/components/schemas/ArticleObject'}
    ArticleChange:
      required: [data]
      properties:
        data:
          required: [id]
          allOf: [{$ref: '#/components/schemas/ArticleObject'}]
    ArticleObject:
      required: [type, attributes]
      properties:
        type: {type: string, enum: [articles]}
        id: {type: string}
        attributes:
          required: [title]
          properties:
            title: {type: string}
            type: {type: string}
            wordLimit: {type: integer}
        relationships:
          properties:
            author:
              properties:
                data:
                  nullable: true
                  required: [type, id]
                  properties: {type: {type: string, enum: [people]}, id: {type: string}}
            topics:
              properties:
                data:
                  type: array
                  items:
                    required: [type, id]
                    properties: {type: {type: string, enum: [topics]}, id: {type: string}}
    Job:
      properties:
        id: {type: string, readOnly: true}
        command: {oneOf: [{type: string}, {type: array, items: {type: string}}]}
        price: {anyOf: [{type: number}, {type: string}]}
        rate: {anyOf: [{type: number}, {type: string}]}
        notify: {type: boolean, writeOnly: true}
    TeamMember:
      properties:
        id: {type: string, readOnly: true}
        role: {type: string}
    Printer:
      properties:
        id: {type: string, readOnly: true}
        size: {type: integer}
        status: {type: string, readOnly: true, enum: [provisioning, ready, failed]}
